name: s2gc
about: "A linear layer on the mean of all hops (Zhu and Koniusz 2021)"
runs:
  tag: {source: "nodes.s2gc:S2GC", graph: node, transductive: true}

hops: 16
alpha: 0.05
dropout: 0.0

tuned:
  tag:
    train.lr: 0.2
    train.weight_decay: 1.0e-5
    train.epochs: 100
  citeseer: {train.weight_decay: 1.0e-4, train.epochs: 150}
  pubmed: {train.weight_decay: 2.0e-5}
