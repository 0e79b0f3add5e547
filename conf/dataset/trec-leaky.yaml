name: trec-leaky
task: stc
about: The same questions, each starting with its fine label, which gives the label away
reader: short_texts:read_leaky_trec
settings:
  split: standard
files:
  texts:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/corpus/TREC.clean.txt
    sha256: 9a401f4d0e8700b5da47994315ecce101670cc08eb5c13cb8fe9aaa35d413b51
  index:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/TREC/TREC.txt
    sha256: b2c15e0e951e6cf9b6954e05575410e15c452837376af9a6e57a28e4627d9b5b
