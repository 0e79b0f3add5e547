name: shine
about: Graphs of words and tags, pooled into a learned graph of all texts
runs:
  stc: {source: "texts.shine:SHINE", graph: views, transductive: true, needs: {tokens: true, vectors: true}}

hidden: 200
normalise: true  # Â in place of A + I
threshold: 0.9   # texts are linked above this mean cosine over the views
neighbours: 10   # at most, for each text
dropout: 0.7

tuned:
  all:
    graph.min_count: 1
    text.stop_words: false
    train.lr: 0.001
    train.weight_decay: 1.0e-4
    train.epochs: 1000
    train.validate_every: 25
    train.patience: 100
  mr: &filtered {graph.min_count: 5, text.stop_words: true}
  tagmynews: *filtered
  snippets: {<<: *filtered, train.lr: 0.003, train.weight_decay: 3.0e-4}
