name: sage
about: "GraphSAGE with the mean aggregator (Hamilton et al. 2017)"
runs:
  tag: {source: "nodes.sage:SAGE", graph: node, transductive: true}

hidden: 16
layers: 2
own_weight: false
dropout: 0.5

tuned:
  tag:
    train.weight_decay: 5.0e-4
  cora-tape: &tape
    hidden: 64
    own_weight: true
    train.lr: 0.02
    train.weight_decay: 1.0e-5
    train.epochs: 100
    train.validate_every: 5
  pubmed-tape: {<<: *tape, hidden: 32, dropout: 0.0}
