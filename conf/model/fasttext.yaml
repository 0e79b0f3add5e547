name: fasttext
about: A linear layer on the mean of learned word vectors
runs:
  stc: {source: "texts.fasttext:FastText", tags: true, graph: none, needs: {tokens: true}}

size: 100

tuned:
  stc:
    train.lr: 0.005
    train.batch_size: 128
    train.epochs: 100
    train.patience: 5
    train.schedule: linear
  few-shot: {train.batch_size: 32}
