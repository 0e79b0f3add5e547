name: model2vec
about: The model2vec library on vectors distilled from the encoder, for comparison. Needs the extra `peers`
runs:
  stc: {source: "peers.model2vec_library:Model2VecLibrary", graph: none, needs: {encoder: true}}

dimensions: 256
