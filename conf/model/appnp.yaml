name: appnp
about: "An MLP whose scores are smoothed by personalised PageRank (Gasteiger et al. 2019)"
runs:
  tag: {source: "nodes.appnp:APPNP", graph: node, transductive: true}

hidden: 64
hops: 10
alpha: 0.1
dropout: 0.5

tuned:
  tag:
    train.weight_decay: 5.0e-3
    train.epochs: 300
    train.patience: 100
    train.validate_every: 5
