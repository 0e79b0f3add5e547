name: stgcn-bert-bilstm
about: A BiLSTM with attention on STGCN's word states, beside a fine-tuned encoder
runs:
  stc:
    source: "texts.stgcn_bilstm:STGCNBiLSTM"
    graph: corpus
    transductive: true
    needs: {tokens: true, tuned_encoder: true}

gcn_hidden: 200  # of the GCN that is trained first; `train` is for the network after it
gcn_dropout: 0.5
gcn_lr: 0.01
gcn_epochs: 200
hidden: 256
dropout: 0.3
max_words: 256

tuned:
  all:
    encoder: bert
    features.finetune: true  # false leaves the encoder as it was published
    features.finetune_epochs: 3
    features.finetune_lr: 5.0e-5
    graph.topics: 30
    graph.window: 20
    graph.min_count: 4
    train.lr: 1.0e-4
    train.batch_size: 64
    train.epochs: 10
    train.patience: 2
  mr: {text.stop_words: false}
  mr/standard: {features.finetune_epochs: 2}
  sst2/standard: {features.finetune_epochs: 2}
