name: stops2
task: stc
about: Product and service descriptions in 2 classes (Karl and Scherp 2022)
reader: short_texts:read_label_tab_text
how_to_get: >-
  Build it with https://github.com/FKarl/short-text-classification from the MAVE
  and Yelp data sets;
  each line is a label, a tab and a text.
settings:
  split: standard
files:
  train: {path: stops/STOPS-2_train.txt}
  test: {path: stops/STOPS-2_test.txt}
