title: "GAINER Table 8: CiteSeer with bag-of-words features"
paper: gainer
tau_grid: [0.05, 0.075, 0.1, 0.125, 0.15]
columns:
  - {name: CiteSeer, overrides: [dataset=citeseer]}
rows:
  - {name: GCN, overrides: [model=gcn], role: baseline, published: 70.8±0.5}
  - {name: GAT, overrides: [model=gat], role: baseline, published: 72.5±0.7}
  - {name: JK-Net, overrides: [model=jknet], role: baseline, published: 70.7±0.7}
  - {name: APPNP, overrides: [model=appnp], role: baseline, published: 71.8±0.5}
  - {name: AP-GCN, overrides: [model=apgcn], role: baseline, published: 71.3±0.5}
  - {name: PPRGo, overrides: [model=pprgo], role: baseline, published: 71.3±0.5}
  - {name: DAGNN, overrides: [model=dagnn], role: baseline, published: 73.6±0.7}
  - {name: MLP, overrides: [model=mlp], role: baseline, published: 61.8±0.8}
  - {name: SGC, overrides: [model=sgc], role: baseline, published: 71.3±0.5}
  - {name: SIGN, overrides: [model=sign], role: baseline, published: 72.4±0.8}
  - {name: S2GC, overrides: [model=s2gc], role: baseline, published: 73.0±0.2}
  - {name: SGR, overrides: [model=sgr], role: proposed, tune: true, published: 73.5±0.5}
  - {name: NGR, overrides: [model=ngr], role: proposed, tune: true, published: 73.7±0.6}
  - {name: "SGR, as printed", overrides: [model=sgr, radius=literal, readout=last]}
  - {name: GCNII, overrides: [model=gcnii]}
  - {name: GRAND, overrides: [model=grand]}
notes:
  - '"As printed" follows Equations 3 and 4 from the first hop on, and reads each node at its last hop.
    The other rows have our radius rule and average the hops.'
  - GCNII and GRAND are not in the paper's table, nor in the t-test. GRAND also trains for
    consistent predictions on the unlabelled nodes.
  - The split is Planetoid's, so the seeds differ only in initial weights and dropout.
