name: hypergat
about: Attention on each text's hypergraph of words, sentences and topics
runs:
  stc: {source: "texts.hypergat:HyperGAT", graph: none, needs: {tokens: true, vectors: pretrained}}

pretrained: false  # start from word vectors, which bring their own size
size: 300
hidden: 100
topics: true       # add hyperedges from LDA topics to those from sentences
dropout: 0.3

tuned:
  stc:
    train.lr: 0.001
    train.weight_decay: 1.0e-6
    train.batch_size: 64
    train.epochs: 50
    train.patience: 3
    train.schedule: linear
  few-shot: {train.batch_size: 16, train.patience: 10}
  mr/standard: {pretrained: true, text.stop_words: false}  # as in the source, only MR has vectors
