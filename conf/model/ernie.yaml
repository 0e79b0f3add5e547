name: ernie
about: ERNIE 2.0 with a linear head, as Karl and Scherp first trained it
runs:
  stc:
    source: "texts.transformer:transformer"
    graph: none
    needs: {encoder: true, encodings: frozen}

frozen: false
tune_embeddings: true
dropout: 0.1
c: [10.0, 1.0, 100.0]

tuned:
  stc:
    encoder: ernie
    train.lr: 2.0e-5
    train.optimizer: adamw
    train.schedule: linear
    train.batch_size: 256
    train.epochs: 4
  standard: {train.checkpoint_seconds: 0}
  r8: {train.batch_size: 32}
