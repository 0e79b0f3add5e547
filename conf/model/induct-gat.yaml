name: induct-gat
about: Two layers of attention on the training texts and their words; new texts only receive
runs:
  stc:
    source: "texts.induct_gat:InductGAT"
    graph: document-word
    needs: {tokens: true, vectors: pretrained, radius: smooth}

heads: 2
hidden: 256
dropout: 0.5
edge_weights: scaled  # or log, ignored
pretrained: false  # word vectors (vectors=) in place of one-hot words
smooth: false      # smooth each word over its own radius (tau) before the first layer

tuned:
  all: {graph.window: 20, train.lr: 0.02, train.epochs: 100, train.patience: 10}
  few-shot: {graph.min_count: 1}
