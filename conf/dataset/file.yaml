name: file
task: null
about: Your own table, named with --file
reader: user_table:read_user_data
brings:
  split: random
  corpus: train
  vectors: svd
  text.cleaning: unicode
  text.stop_words: false
  coherence.one_hot_patterns: true
