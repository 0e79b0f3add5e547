name: dadgnn
about: Attention diffusion over many hops of each text's graph of words
runs:
  stc: {source: "texts.dadgnn:DADGNN", graph: none, needs: {tokens: true, vectors: true}}

reach: 4  # words at most this many tokens apart are linked
hidden: 64
layers: 5
heads: 2
hops: 5
teleport: 0.5
dropout: 0.5

tuned:
  stc:
    train.lr: 0.001
    train.weight_decay: 1.0e-6
    train.batch_size: 64
    train.epochs: 100
    train.patience: 5
  mr/standard: {text.stop_words: false}  # negations carry a review's mood
  few-shot: {train.lr: 0.005, train.patience: 10}
