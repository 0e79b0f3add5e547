name: induct-gcn
about: A two-layer GCN on the training texts and their words; new texts only receive
runs:
  stc:
    source: "texts.induct_gcn:InductGCN"
    tags: true
    graph: document-word
    needs: {tokens: true, vectors: pretrained, radius: smooth}

hidden: 200
dropout: 0.5
pretrained: false  # word vectors (vectors=) in place of one-hot words
smooth: false      # smooth each word over its own radius (tau) before the first layer

tuned:
  all: {graph.window: 20, train.lr: 0.02, train.epochs: 200, train.patience: 10}
  few-shot: {graph.min_count: 1}
