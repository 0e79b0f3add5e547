name: widemlp
about: One wide hidden layer on a bag of words
runs:
  stc: {source: "texts.widemlp:WideMLP", graph: none, needs: {tokens: true}}

hidden: 1024
dropout: 0.5

tuned:
  stc:
    train.lr: 0.002
    train.batch_size: 256
    train.epochs: 100
    train.patience: 5
    train.schedule: linear
  standard: {text.stop_words: false}  # as in the source
  few-shot: {train.batch_size: 32}
