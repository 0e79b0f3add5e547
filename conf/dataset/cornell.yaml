name: cornell
task: tag
about: 183 university web pages in 5 classes; neighbours mostly differ (Pei et al. 2020)
reader: heterophilous:read_heterophilous
settings:
  split: standard
files:
  file:
    url: https://raw.githubusercontent.com/yandex-research/heterophilous-graphs/a431395582e929d88271309716bea4fe24ce6318/data/cornell.npz
    sha256: 684c54ba3daa13b0ba1f04a3d6dd1b1175c1ae9bdeb982851fd4ff96d3aac298
