name: sgc
about: "A linear layer on features smoothed over a fixed number of hops (Wu et al. 2019)"
runs:
  tag: {source: "nodes.sgc:SGC", graph: node, transductive: true}

hops: 2
hidden: 0
dropout: 0.0

tuned:
  tag:
    train.lr: 0.2
    train.weight_decay: 1.3e-5
    train.epochs: 100
  citeseer: {train.weight_decay: 2.4e-5}
  pubmed: {train.weight_decay: 7.4e-5}
  cora-tape: {train.weight_decay: 1.0e-6, train.validate_every: 5}
  pubmed-tape: {hops: 1, train.weight_decay: 1.0e-6, train.validate_every: 5}
