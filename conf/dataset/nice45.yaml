name: nice45
task: stc
about: 10,029 terms of WIPO's Nice list in 45 classes (not the paper's 2022 edition)
reader: short_texts:read_nice
options: {goods_or_services: false}
settings:
  split: standard
files:
  file:
    url: https://raw.githubusercontent.com/nicemagician/nice-classification/4417e657634cf8071fe9d96a705467acb116272b/data/alphabetical_list.csv
    sha256: 8e6c449cbb85df0630cb66e32f975bc605f33616679beaf22f9330e1d7a4b8a1
