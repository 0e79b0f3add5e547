name: induct-gat
about: Two layers of attention on the training texts and their words; new texts only receive
runs:
  stc:
    source: "texts.induct_gat:InductGAT"
    tags: true
    graph: document-word
    needs: {tokens: true, vectors: pretrained, radius: smooth}

heads: 2
hidden: 256
dropout: 0.5
edge_weights: scaled  # or log, ignored
pretrained: false  # word vectors (vectors=) in place of one-hot words
smooth: false      # smooth each word over its own radius (tau) before the first layer
gatv2: false       # GATv2's scores
residual: false    # each layer also passes a node's own features on
start: random      # or gcn: go on from a trained InducT-GCN, and never validate below it

tuned:
  all: {graph.window: 20, train.lr: 0.02, train.epochs: 100, train.patience: 10}
  few-shot: {graph.min_count: 1}
  # The paper's Table 8.
  r8: {train.epochs: 300}
  sst2: {heads: 8, train.epochs: 200}
  trec: &seven {heads: 7}
  trec-leaky: *seven
  twitter: *seven
  twitter-leaky: *seven
  nice45: &ten {heads: 10, train.epochs: 80}
  nice45-2022: *ten
  stops41: *ten
  stops2: *ten
  nice2: &ten_briefly {heads: 10, train.epochs: 30}
  nice2-2022: *ten_briefly
