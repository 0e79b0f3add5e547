name: jknet
about: "Graph convolutions whose layers all feed the output (Xu et al. 2018)"
runs:
  tag: {source: "nodes.jknet:JKNet", graph: node, transductive: true}

hidden: 32
layers: 2
jump: max  # or concat
dropout: 0.5

tuned:
  tag:
    train.weight_decay: 5.0e-4
    train.validate_every: 5
  citeseer: {layers: 1, hidden: 64, dropout: 0.3, train.weight_decay: 1.5e-3}
