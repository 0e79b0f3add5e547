name: nice2
task: stc
about: The same terms as goods or services
reader: short_texts:read_nice
options: {goods_or_services: true}
settings:
  split: standard
files:
  file:
    url: https://raw.githubusercontent.com/nicemagician/nice-classification/4417e657634cf8071fe9d96a705467acb116272b/data/alphabetical_list.csv
    sha256: 8e6c449cbb85df0630cb66e32f975bc605f33616679beaf22f9330e1d7a4b8a1
