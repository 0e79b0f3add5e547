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
