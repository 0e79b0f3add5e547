name: file
task: null
about: Your own table, named with --file
reader: null  # the command hands the stages its rows
settings:
  split: random
  corpus: train
  vectors: svd
  text.cleaning: symbols
  text.stop_words: false
  coherence.one_hot_patterns: true
  # The papers' head is made for a few labels a class: with more, it is slow and underfits.
  text_head.max_texts: 300
  text_head.dropout: 0.5
