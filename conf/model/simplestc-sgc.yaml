name: simplestc-sgc
about: SimpleSTC with SGC in place of its GCN
runs:
  stc: {source: "nodes.simplestc_sgc:SimpleSTCSGC", graph: word, needs: {tokens: true, vectors: true}}

hops: 2

tuned:
  stc:
    text.cleaning: words
    graph.word_edges: 16
    train.lr: 0.001
    train.weight_decay: 1.0e-4
    train.epochs: 1000
    train.patience: 100
    graph.weighted: true
