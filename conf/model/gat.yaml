name: gat
about: "Graph attention network (Veličković et al. 2018)"
runs:
  tag: {source: "nodes.gat:GAT", graph: node, transductive: true}

hidden: 8  # in each head
heads: 8
output_heads: 1
dropout: 0.6

tuned:
  tag:
    train.lr: 0.01
    train.weight_decay: 5.0e-4
    train.epochs: 300
    train.patience: 100
    train.validate_every: 5
