name: chameleon_filtered
task: tag
about: 890 Wikipedia pages in 5 classes; neighbours mostly differ (Pei et al. 2020)
reader: heterophilous:read_heterophilous
settings:
  split: standard
files:
  file:
    url: https://raw.githubusercontent.com/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data/chameleon_filtered.npz
    sha256: bf46f07e1fb5249280447e5fe3100f3e82fc4b93ad1e13ffcfdec924b6ac0bb5
