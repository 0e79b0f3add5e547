name: transformer
about: Any Hugging Face encoder with a linear head, fine-tuned or frozen
runs:
  stc:
    source: "texts.transformer:transformer"
    tags: true
    graph: none
    needs: {encoder: true, encodings: frozen}

frozen: false
tune_embeddings: false  # when fine-tuned: train the embedding tables too
dropout: 0.1            # when fine-tuned
c: [10.0, 1.0, 100.0]   # when frozen: the head's inverse regularisation, chosen on validation data

tuned:
  stc:
    encoder: bert
    train.lr: 5.0e-5
    train.optimizer: adamw
    train.schedule: linear
    train.warmup: 0.1
    train.batch_size: 32
    train.epochs: 10
    train.patience: 2
  few-shot: {train.batch_size: 8, train.patience: 4}
  standard: {train.epochs: 3, train.checkpoint_seconds: 0}
  mr/standard: {train.epochs: 2}
  sst2/standard: {train.epochs: 2}
