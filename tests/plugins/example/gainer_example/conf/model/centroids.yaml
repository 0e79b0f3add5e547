defaults:
  - ngrams: words
  - _self_

name: centroids
about: The nearest class centre, on TF-IDF
runs:
  stc: {source: "gainer_example.centroids:Centroids", graph: none, needs: {tokens: true}}

sharpness: 10.0
