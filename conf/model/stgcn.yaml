name: stgcn
about: TextGCN with a node for each topic of a biterm topic model
runs:
  stc: {source: "nodes.gcn:GCN", graph: corpus, transductive: true, needs: {tokens: true}}

hidden: 200
layers: 2
dropout: 0.5

tuned:
  all:
    graph.topics: 30
    graph.window: 20
    graph.min_count: 4
    train.patience: 10
  mr: {text.stop_words: false}
