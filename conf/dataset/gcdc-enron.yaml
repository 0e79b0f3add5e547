name: gcdc-enron
task: coherence
about: 1,200 Enron e-mails in 3 levels of coherence (GCDC, Lai and Tetreault 2018)
reader: coherence:read_gcdc
settings:
  split: kfold
  split.published_test: true
  encoder.max_tokens: 512
  coherence.window: 15
  train.lr: 0.01
files:
  train: {path: gcdc/Enron_train.csv}
  test: {path: gcdc/Enron_test.csv}
how_to_get: >-
  GCDC is given out on request; https://github.com/aylai/GCDC-corpus says how to ask for it.
