defaults: [bertgcn, _self_]

name: robertagcn
about: BertGCN with RoBERTa as its encoder

tuned:
  all: {encoder: roberta, features.finetune_lr: 2.0e-5}
