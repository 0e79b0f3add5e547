name: dagnn
about: "An MLP with a learned gate on every hop (Liu et al. 2020)"
runs:
  tag: {source: "nodes.dagnn:DAGNN", graph: node, transductive: true}

hidden: 64
hops: 10
dropout: 0.8

tuned:
  tag:
    train.weight_decay: 5.0e-3
    train.epochs: 600
    train.monitor: loss
    train.validate_every: 5
  citeseer:
    dropout: 0.5
    train.weight_decay: 0.02
  pubmed:
    hops: 20
