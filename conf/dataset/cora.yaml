name: cora
task: tag
about: 2,708 machine-learning papers in 7 classes, as bags of words (Sen et al. 2008)
reader: planetoid:read_planetoid
options:
  classes: [Theory, Reinforcement_Learning, Genetic_Algorithms, Neural_Networks,
    Probabilistic_Methods, Case_Based, Rule_Learning]
settings:
  split: standard
files:
  "y":
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.cora.y
    sha256: 94465c14eb53e04ca262198dcbb2521ee8af60fb3f3d546cd6ca24a511b0e7d1
  allx:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.cora.allx
    sha256: 9419ba2f26f5c35243db64aba110e0f35a04851609e0dc5433450676ca6b8543
  ally:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.cora.ally
    sha256: 2b998f5cc7fedc86e7f97ca2498f47a1ffc1462c29e2d578b23bf3f62b6e7d71
  tx:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.cora.tx
    sha256: b9afbaa4a400df991f6f02ef677e1e44da55ffc04801fd02f9e673987829226a
  ty:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.cora.ty
    sha256: 41f5ac76596a1699cc33f53084a2419e92961c42bb75f36fc38e616d348532ad
  test_index:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.cora.test.index
    sha256: 297ce89af2b51a6a194181c7dbe1796c6a1cf9cd9349a88383b1b1e227867875
  graph:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.cora.graph
    sha256: 58f13302f39dde8852dad6fe6d15b89b077b6d7f837626bce671ef80344b383d
