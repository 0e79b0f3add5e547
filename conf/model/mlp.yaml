name: mlp
about: "Two layers on each node's own features, without the graph"
runs:
  tag: {source: "nodes.mlp:MLP", graph: node, transductive: true}

hidden: 64
dropout: 0.5

tuned:
  tag:
    train.weight_decay: 5.0e-4
  cora: &wide {hidden: 256, dropout: 0.2, train.weight_decay: 1.0e-3}
  citeseer: *wide
  texas: &heterophilous
    train.lr: 0.05
    train.weight_decay: 5.0e-5
    train.epochs: 150
    train.validate_every: 2
  cornell: *heterophilous
  wisconsin: *heterophilous
  chameleon_filtered: *heterophilous
  actor: *heterophilous
