name: tlgnn
about: A graph for each text, with edge weights that all texts share
runs:
  stc: {source: "texts.tlgnn:TLGNN", graph: none, needs: {tokens: true, vectors: true}}

reach: 3  # words at most this many tokens apart are linked
dropout: 0.5

tuned:
  stc:
    train.lr: 0.001
    train.weight_decay: 1.0e-6
    train.batch_size: 32
    train.epochs: 200
    train.patience: 5
  few-shot: {train.lr: 0.005, train.patience: 10}
  # Joined, these vectors validate better on all four sets than either encoder's alone.
  twitter/few-shot: &joined {vectors: encoder+e5}
  mr/few-shot: *joined
  snippets/few-shot: *joined
  tagmynews/few-shot: *joined
