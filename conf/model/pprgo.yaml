name: pprgo
about: "An MLP over each node's top PageRank neighbours (Bojchevski et al. 2020)"
runs:
  tag: {source: "nodes.pprgo:PPRGo", graph: node, transductive: true}

hidden: 32
alpha: 0.1
top: 32
tolerance: 1.0e-4
hops: 10  # when predicting
dropout: 0.5

tuned:
  tag:
    train.weight_decay: 5.0e-4
    train.validate_every: 5
