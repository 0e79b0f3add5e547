name: gcdc-clinton
task: coherence
about: 1,200 e-mails from Hillary Clinton's office in 3 levels of coherence (GCDC, Lai and Tetreault 2018)
reader: coherence:read_gcdc
settings:
  split: kfold
  split.published_test: true
  encoder.max_tokens: 512
  coherence.window: 8
  train.lr: 0.01
files:
  train: {path: gcdc/Clinton_train.csv}
  test: {path: gcdc/Clinton_test.csv}
how_to_get: >-
  GCDC is given out on request; https://github.com/aylai/GCDC-corpus says how to ask for it.
