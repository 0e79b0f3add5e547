name: texting
about: A gated GNN on each text's graph of words, with frozen word vectors
runs:
  stc: {source: "texts.texting:TextING", graph: none, needs: {tokens: true, vectors: true}}

reach: 2  # words at most this many tokens apart are linked, as in a window of 3
hidden: 96
steps: 2
dropout: 0.5

tuned:
  stc:
    train.lr: 0.005
    train.batch_size: 256
    train.epochs: 200
    train.patience: 10
  few-shot: {train.patience: 20}
  # Joined, these vectors validate better on all four sets than either encoder's alone.
  twitter/few-shot: &joined {vectors: encoder+e5}
  mr/few-shot: *joined
  snippets/few-shot: *joined
  tagmynews/few-shot: *joined
