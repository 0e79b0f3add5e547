name: mlp
about: "Two layers on each node's own features, without the graph"
runs:
  tag: {source: "nodes.mlp:MLP", graph: node, transductive: true}

hidden: 16
dropout: 0.5

tuned:
  tag:
    train.weight_decay: 5.0e-4
