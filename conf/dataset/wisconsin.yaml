name: wisconsin
task: tag
about: 251 university web pages in 5 classes; neighbours mostly differ (Pei et al. 2020)
reader: heterophilous:read_heterophilous
settings:
  split: standard
files:
  file:
    url: https://raw.githubusercontent.com/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data/wisconsin.npz
    sha256: 2543c89838cfc75f737f7c4664cc1d097f8268602c20b2d1bd4f21407df9c074
