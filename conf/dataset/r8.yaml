name: r8
task: stc
about: 7,674 Reuters-21578 articles in 8 topics
reader: short_texts:read_label_tab_text
settings:
  split: standard
files:
  train:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/R8/train.txt
    sha256: 3ed60c905aaa95b96c3fc4afb6d14ad2e20106c59c5b9dda950dcb3075eecfbe
  test:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/R8/test.txt
    sha256: 2ba368c42e6808bc3dc68b8f7879eb07a2810ed137f0b304e2213b689677e561
