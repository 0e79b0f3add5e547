name: structsim-sgc
about: StructSim with SGC in place of its GCN
runs:
  coherence: {source: "nodes.sgc:SGC", graph: subgraph, needs: {encodings: true}}

hops: 2
hidden: 0
dropout: 0.5

tuned:
  coherence:
    train.epochs: 160
    train.lr: 0.1
  wikitext-shuffle: {coherence.features: constant}
