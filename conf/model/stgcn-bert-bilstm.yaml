defaults: [stgcn-bilstm, _self_]

name: stgcn-bert-bilstm
about: A BiLSTM with attention on STGCN's word states, beside a fine-tuned encoder
runs:
  stc: {needs: {tuned_encoder: true}}

tuned:
  all:
    encoder: bert
    features.finetune: true  # false leaves the encoder as it was published
    features.finetune_epochs: 3
    features.finetune_lr: 5.0e-5
  mr/standard: {features.finetune_epochs: 2}
  sst2/standard: {features.finetune_epochs: 2}
