name: structsim-sgc
about: StructSim with SGC in place of its GCN
runs:
  coherence: {source: "nodes.structsim_sgc:StructSimSGC", graph: subgraph, needs: {encodings: true}}

hops: 2
dropout: 0.5

tuned:
  coherence:
    train.epochs: 160
    train.lr: 0.1
