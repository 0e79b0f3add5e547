name: lstm
about: A two-layer LSTM over a text's words
runs:
  stc: {source: "texts.lstm:LSTM", graph: none, needs: {tokens: true, vectors: pretrained}}

pretrained: false  # start from word vectors, which bring their own size
size: 128
deviation: 0.3     # of the embedding's random start; a small one soon memorises rare words
hidden: 128
layers: 2
bidirectional: false
dropout: 0.5
max_words: 256

tuned:
  stc:
    train.lr: 0.002
    train.batch_size: 64
    train.epochs: 100
    train.patience: 3
    train.schedule: linear
  few-shot: {model.deviation: 0.01, train.batch_size: 32, train.patience: 10}
