name: nice2-2022
task: stc
about: The 2022 Nice list in 2 classes, as in the InducT-GAT paper
reader: short_texts:read_nice_2022
options: {goods_or_services: true}
how_to_get: >-
  Build it with https://github.com/FKarl/short-text-classification from WIPO's
  2022 master files;
  each line is a label, a tab and a text.
settings:
  split: standard
files:
  train: {path: nice/NICE_train.txt}
  test: {path: nice/NICE_test.txt}
