name: textgcn
about: A two-layer GCN on one graph of all texts, test texts included, and their words
runs:
  stc: {source: "nodes.gcn:GCN", graph: corpus, transductive: true, needs: {tokens: true}}

hidden: 200
layers: 2
dropout: 0.5

tuned:
  all:
    graph.window: 20
    graph.min_count: 5
    train.lr: 0.02
    train.patience: 10
  mr: {graph.min_count: 1, text.stop_words: false}
