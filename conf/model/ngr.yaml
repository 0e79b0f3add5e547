name: ngr
about: "Neural-GAINER: one shared layer, repeated as often as each node's radius"
runs:
  stc: {source: "nodes.ngr:NGR", tags: true, graph: word, needs: {radius: true, tokens: true, vectors: true}}
  tag: {source: "nodes.ngr:NGR", tags: true, graph: node, transductive: true, needs: {radius: true}}
  coherence: {source: "nodes.ngr:NGR", graph: subgraph, needs: {radius: true, encodings: true}}

hidden: 64
dropout: 0.5
readout: mean

tuned:
  stc:
    text.cleaning: words
    graph.word_edges: 16
    train.lr: 0.003
    train.weight_decay: 1.0e-4
    train.epochs: 150
    train.validate_every: 25  # a few dozen validation texts cannot tell single epochs apart
  twitter: {tau: 0.05, text.stop_words: false}  # pronouns and negations carry a tweet's mood
  mr: {tau: 0.1}
  snippets: {tau: 0.125}
  tagmynews: {tau: 0.15}
  # Joined, these vectors validate better on all four sets than either encoder's alone.
  twitter/few-shot: &joined {vectors: encoder+e5}
  mr/few-shot: *joined
  snippets/few-shot: *joined
  tagmynews/few-shot: *joined
  tag:
    hidden: 32
    train.weight_decay: 1.0e-4
    train.validate_every: 4
  cora: {tau: 0.05, train.weight_decay: 5.0e-4, train.epochs: 300}
  # Larger features let a low learning rate and a strong decay hold the shared weight near I.
  citeseer: {tau: 0.05, features.row_sum: 30, train.lr: 0.003, train.weight_decay: 0.05}
  pubmed:
    tau: 0.025
    hidden: 16
    features.power: 0.5
    features.row_sum: 30
    train.lr: 0.003
    train.weight_decay: 0.03
    train.epochs: 150
  pubmed-tape:  # a node's own prediction is right far more often than its neighbours' labels
    tau: 1.0
    max_radius: 2
    dropout: 0.0
    train.lr: 0.03
    train.weight_decay: 1.0e-6
    train.epochs: 100
  cora-tape:
    tau: 0.075
    max_radius: 6
    train.lr: 0.02
    train.weight_decay: 1.0e-5
    train.epochs: 120
  coherence:
    tau: 0.15
    train.epochs: 160
  wikitext-shuffle: {coherence.features: constant}
  gcdc-yahoo: {hidden: 360}
  gcdc-clinton: {hidden: 240}
  gcdc-enron: {hidden: 240}
  gcdc-yelp: {hidden: 360}
