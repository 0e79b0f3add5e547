name: gcnii
about: "A deep GCN with initial residuals and identity mappings (Chen et al. 2020)"
runs:
  tag: {source: "nodes.gcnii:GCNII", graph: node, transductive: true}

hidden: 64
layers: 16
alpha: 0.1
strength: 0.5
layer_decay: 0.01
dropout: 0.6

tuned:
  tag:
    train.weight_decay: 5.0e-4
    train.epochs: 1000
    train.patience: 100
    train.validate_every: 5
  cora: {layers: 64}
  citeseer: {layers: 32, strength: 0.6, dropout: 0.7}
  pubmed: {strength: 0.4, dropout: 0.5, layer_decay: 5.0e-4, train.epochs: 400}
