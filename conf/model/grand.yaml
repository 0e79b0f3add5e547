name: grand
about: "Random node dropout with a consistency loss (Feng et al. 2020)"
runs:
  tag: {source: "nodes.grand:GRAND", graph: node, transductive: true}

hidden: 32
hops: 8
copies: 4
consistency: 1.0
temperature: 0.5
node_dropout: 0.5
input_dropout: 0.5
dropout: 0.5
batch_norm: false  # on the hidden layer
input_norm: false  # on the propagated features

tuned:
  tag:
    train.weight_decay: 5.0e-4
    features.row_sum: 0.5
    train.monitor: loss
    train.epochs: 5000
    train.patience: 200
  citeseer:
    hops: 2
    copies: 2
    consistency: 0.7
    temperature: 0.3
    input_dropout: 0.0
    dropout: 0.2
  # The authors' settings validate 3 points lower here: batch_norm=true input_norm=true dropout=0.8
  # train.lr=0.2 features.power=1 features.row_sum=0.5
  pubmed:
    hops: 5
    copies: 2
    temperature: 0.2
    input_dropout: 0.6
    features.power: 0.5
    features.row_sum: 1.0
    train.lr: 0.05
    train.patience: 100
    train.validate_every: 4
