name: ernie-optimized
about: ERNIE 2.0 with a linear head, with Karl and Scherp's tuned settings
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
    train.lr: 2.5e-5
    train.optimizer: adamw
    train.schedule: linear
    train.batch_size: 128
    train.epochs: 10
  standard: {train.checkpoint_seconds: 0}
  r8: {train.batch_size: 32}
