name: hgat
about: Inductive heterogeneous attention over texts and LDA topics, without entities
runs:
  stc: {source: "texts.hgat:HGAT", graph: none, needs: {tokens: true}}

topics: 20
links: 2  # topics that each text links to
hidden: 512
dropout: 0.8

tuned:
  stc:
    train.lr: 0.005
    train.weight_decay: 5.0e-6
    train.epochs: 300
    train.patience: 20
  few-shot: {train.lr: 0.01, train.weight_decay: 0.0, train.patience: 100}
