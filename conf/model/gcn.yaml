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
