name: actor
task: tag
about: 7,600 actors in 5 classes; neighbours mostly differ (Pei et al. 2020)
reader: heterophilous:read_heterophilous
settings:
  split: standard
files:
  file:
    url: https://raw.githubusercontent.com/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data/actor.npz
    sha256: c350eef06b2c2a9bf8218be2b57cac6d4003d0922eb597a039e9123f75817816
