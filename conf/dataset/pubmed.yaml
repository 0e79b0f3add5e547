name: pubmed
task: tag
about: 19,717 papers on diabetes in 3 classes, as TF-IDF weights (Namata et al. 2012)
reader: planetoid:read_planetoid
options:
  classes: [Experimental, Type_2, Type_1]
settings:
  split: standard
files:
  "y":
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.pubmed.y
    sha256: e6c807633307a07ed659249006536a147c7999c797f11a2560752990181b41b3
  allx:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.pubmed.allx
    sha256: 508e538e2abdccdd54c4d3e9f49d638b4af7107d85845f66ddea5a5152658b7e
  ally:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.pubmed.ally
    sha256: 0c37bbe3b5014ec365e9d393cf4791925e5ed94fb194305d74f064a8d7b50f0e
  tx:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.pubmed.tx
    sha256: 4eb5f5d0f30f26497eb0ac6ac9719d09c67e284f1ed0385c93f3ef27a671da3d
  ty:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.pubmed.ty
    sha256: ee2e0d4819d9fbcc403689c3bf2e49face401b605932f093bc58ab6461130fdd
  test_index:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.pubmed.test.index
    sha256: b101d421688bbaecbd82e8a18f1e282378d6830f3a37666f28ebc47f844341b5
  graph:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.pubmed.graph
    sha256: 5b89f0036ca22909471f1e6558eb42fa06e0c730a577bde5b058b40638f81dc9
