name: apgcn
about: "Each node learns when to stop propagating (Spinelli et al. 2021)"
runs:
  tag: {source: "nodes.apgcn:APGCN", graph: node, transductive: true}

hidden: 64
hops: 10
penalty: 0.005  # on the number of steps
dropout: 0.5

tuned:
  tag:
    train.weight_decay: 8.0e-3
    train.epochs: 400
    train.patience: 100
    train.validate_every: 5
  cora: {train.weight_decay: 2.0e-3}
