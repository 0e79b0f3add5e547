name: gcdc-yelp
task: coherence
about: 1,200 Yelp reviews in 3 levels of coherence (GCDC, Lai and Tetreault 2018)
reader: coherence:read_gcdc
settings:
  split: kfold
  split.published_test: true
  encoder.max_tokens: 512
  coherence.window: 15
  train.lr: 0.008
files:
  train: {path: gcdc/Yelp_train.csv}
  test: {path: gcdc/Yelp_test.csv}
how_to_get: >-
  GCDC is given out on request; https://github.com/aylai/GCDC-corpus says how to ask for it.
