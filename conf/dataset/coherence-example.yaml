name: coherence-example
task: coherence
about: 60 short stories and a shuffled copy of each (model-written, model-labelled)
reader: example:read_example
options: {file: stories.csv, group: group}
settings:
  split: random
  encoder: none
  coherence.one_hot_patterns: true
