name: robertagcn
about: BertGCN with RoBERTa as its encoder
runs:
  stc:
    source: "texts.bertgcn:BertGCN"
    graph: corpus
    transductive: true
    needs: {tokens: true, tuned_encoder: true}

hidden: 200
dropout: 0.5
share: 0.7          # of the GCN in the prediction; the rest is the encoder's own head
joint: false        # go on training the encoder with the GCN; set train.batch_size=64 with it
encoder_lr: 1.0e-5  # of the encoder and its head, once they are fine-tuned

tuned:
  all:
    encoder: roberta
    features.finetune: true  # false leaves the encoder as it was published
    features.finetune_epochs: 3
    features.finetune_lr: 2.0e-5
    graph.window: 20
    graph.min_count: 5
    train.lr: 0.001
    train.epochs: 50
    train.patience: 10
  mr: {graph.min_count: 1, text.stop_words: false}
  mr/standard: {features.finetune_epochs: 2}
  sst2/standard: {features.finetune_epochs: 2}
