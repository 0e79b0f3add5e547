name: simplestc-sgc
about: SimpleSTC with SGC in place of its GCN
runs:
  stc: {source: "nodes.simplestc_sgc:SimpleSTCSGC", graph: word, needs: {tokens: true, vectors: true}}

hops: 2

tuned:
  stc:
    text.cleaning: words
    graph.word_edges: 16
    train.lr: 0.003
    train.weight_decay: 1.0e-4
    train.epochs: 150
    train.validate_every: 25  # a few dozen validation texts cannot tell single epochs apart
    graph.weighted: true
  twitter: {text.stop_words: false}
  # Joined, these vectors validate better on all four sets than either encoder's alone.
  twitter/few-shot: &joined {vectors: encoder+e5}
  mr/few-shot: *joined
  snippets/few-shot: *joined
  tagmynews/few-shot: *joined
