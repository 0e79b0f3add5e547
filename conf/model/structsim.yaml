name: structsim
about: A two-layer GCN on the graph of documents and their sentence subgraphs
runs:
  coherence: {source: "nodes.structsim:StructSim", graph: subgraph, needs: {encodings: true}}

hidden: 240
dropout: 0.5
init: glorot  # or normal, as in its authors' code

tuned:
  coherence:
    train.epochs: 160
  gcdc-yahoo: {hidden: 360}
  gcdc-clinton: {hidden: 240}
  gcdc-enron: {hidden: 240}
  gcdc-yelp: {hidden: 360}
  wikitext-shuffle: {coherence.features: constant}
