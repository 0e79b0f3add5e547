name: stc-example
task: stc
about: 600 support messages in 6 classes (model-written, model-labelled)
reader: example:read_example
options: {file: tickets.csv}
settings:
  split: random
  corpus: train
  vectors: svd
  encoder: none
  text.cleaning: unicode
  text.stop_words: false
