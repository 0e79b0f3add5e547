name: cora-text
task: tag
about: 2,277 Cora papers with their abstracts (Tu et al. 2017)
reader: text_graphs:read_cane
options:
  classes: [Neural_Networks, Reinforcement_Learning, Probabilistic_Methods, Theory,
    Genetic_Algorithms, Case_Based, Rule_Learning]
settings:
  split: random
  text.cleaning: words
files:
  texts:
    url: https://raw.githubusercontent.com/thunlp/CANE/a0e7e7802c3e0f9daf3c230ca6ba91e314f3a749/datasets/cora/data.txt
    sha256: 0b3f7748134974d3d261365f625e532ea889edf27560b28cd24f6d1f9c71fbb9
  labels:
    url: https://raw.githubusercontent.com/thunlp/CANE/a0e7e7802c3e0f9daf3c230ca6ba91e314f3a749/datasets/cora/group.txt
    sha256: 77b948c2a5fd7ff8e8cddeeaa06f0c8789fbde1edfc3795d2c8a98f6f0e2a502
  edges:
    url: https://raw.githubusercontent.com/thunlp/CANE/a0e7e7802c3e0f9daf3c230ca6ba91e314f3a749/datasets/cora/graph.txt
    sha256: b2202fda793a7ef9216aa55ce1b21f96985129ba009c5b49ec39a9f0abc18b23
