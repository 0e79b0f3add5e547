name: sign
about: "A layer for each precomputed hop (Frasca et al. 2020)"
runs:
  tag: {source: "nodes.sign:SIGN", graph: node, transductive: true}

hidden: 32  # for each hop
hops: 3
own_features: false
dropout: 0.5

tuned:
  tag:
    train.weight_decay: 5.0e-4
    train.epochs: 100
    train.validate_every: 5
  citeseer: {dropout: 0.3, train.weight_decay: 2.0e-3, train.epochs: 150}
