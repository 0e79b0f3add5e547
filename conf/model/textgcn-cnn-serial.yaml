name: textgcn-cnn-serial
about: TextGCN, then a CNN on its word states that attends to its errors (a reconstruction)
runs:
  stc: {source: "texts.serial:serial_cnn", graph: corpus, transductive: true, needs: {tokens: true}}

gcn_hidden: 200  # of the GCN that is trained first; `train` is for the network after it
gcn_dropout: 0.5
gcn_lr: 0.02
gcn_epochs: 200
folds: 5         # that find the GCN's errors on the training texts
filters: 100     # of each width
dropout: 0.5
max_words: 256

tuned:
  all:
    graph.window: 20
    graph.min_count: 5
    train.lr: 0.001
    train.batch_size: 64
    train.epochs: 20
    train.patience: 2
  mr: {graph.min_count: 1, text.stop_words: false}
