name: residual
about: An MLP plus one hop
runs:
  tag: {source: "gainer_example.residual:Residual", graph: node, transductive: true}

hidden: 64
dropout: 0.5

tuned:
  cora: {train.weight_decay: 5.0e-4}
