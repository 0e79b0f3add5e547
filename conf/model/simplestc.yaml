name: simplestc
about: A two-layer GCN on the word graph, then a graph of the labelled texts
runs:
  stc: {source: "nodes.simplestc:SimpleSTC", graph: word, needs: {tokens: true, vectors: true}}

hidden: 200
normalise: true

tuned:
  stc:
    text.cleaning: words
    graph.word_edges: 16
    train.lr: 0.001
    train.weight_decay: 1.0e-4
    train.epochs: 1000
    train.patience: 100
    graph.weighted: true
