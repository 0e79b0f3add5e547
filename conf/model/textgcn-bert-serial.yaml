name: textgcn-bert-serial
about: TextGCN, then a fine-tuned encoder that attends to its errors (a reconstruction)
runs:
  stc:
    source: "texts.serial:serial_encoder"
    graph: corpus
    transductive: true
    needs: {tokens: true, encoder: true}

gcn_hidden: 200  # of the GCN that is trained first; `train` is for the network after it
gcn_dropout: 0.5
gcn_lr: 0.02
gcn_epochs: 200
folds: 5         # that find the GCN's errors on the training texts
dropout: 0.1

tuned:
  all:
    encoder: bert
    graph.window: 20
    graph.min_count: 5
    train.lr: 5.0e-5
    train.optimizer: adamw
    train.schedule: linear
    train.warmup: 0.1
    train.batch_size: 32
    train.epochs: 3
  standard: {train.checkpoint_seconds: 0}
  mr: {graph.min_count: 1, text.stop_words: false}
  mr/standard: {train.epochs: 2}
  sst2/standard: {train.epochs: 2}
