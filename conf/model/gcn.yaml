name: gcn
about: "Graph convolutional network (Kipf and Welling 2017)"
runs:
  tag: {source: "nodes.gcn:GCN", graph: node, transductive: true}

hidden: 16
layers: 2
dropout: 0.5

tuned:
  tag:
    train.weight_decay: 5.0e-4
  cora-tape: &tape
    hidden: 64
    train.lr: 0.02
    train.weight_decay: 1.0e-5
    train.epochs: 100
    train.validate_every: 5
  pubmed-tape: {<<: *tape, hidden: 32, dropout: 0.0}
  texas: &heterophilous
    hidden: 64
    train.lr: 0.05
    train.epochs: 150
    train.validate_every: 2
  cornell: *heterophilous
  wisconsin: *heterophilous
  chameleon_filtered: *heterophilous
  actor: *heterophilous
