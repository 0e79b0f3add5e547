name: tag-example
task: tag
about: 240 paper titles in 4 classes, with citations (model-written, model-labelled)
reader: example:read_example
options: {file: papers.csv, edges: citations.csv, id: id}
settings:
  split: random
  encoder: none
  text.cleaning: unicode
  text.stop_words: false
