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
  pubmed: {train.weight_decay: 1.0e-3, train.epochs: 150}
  cora-tape: &tape
    heads: 4
    dropout: 0.5
    train.lr: 0.02
    train.weight_decay: 1.0e-5
    train.epochs: 100
  pubmed-tape:  # attention is slow to learn that a node's own prediction counts most
    <<: *tape
    output_heads: 2
    dropout: 0.0
    train.lr: 0.1
    train.weight_decay: 0.0
    train.epochs: 200
