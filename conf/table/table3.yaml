title: "GAINER Table 3: document classification with bag-of-words features"
paper: gainer
tau_grid: [0.025, 0.05, 0.075, 0.1, 0.125, 0.15]
columns:
  - {name: Cora, overrides: [dataset=cora]}
  - {name: PubMed, overrides: [dataset=pubmed]}
rows:
  - {name: GCN, overrides: [model=gcn], role: baseline, published: 81.8±0.5 79.3±0.7}
  - {name: GAT, overrides: [model=gat], role: baseline, published: 83.0±0.7 79.0±0.3}
  - {name: SAGE, overrides: [model=sage], role: baseline, published: 80.7±0.5 78.0±0.4}
  - {name: JK-Net, overrides: [model=jknet], role: baseline, published: 81.8±0.5 78.8±0.7}
  - {name: APPNP, overrides: [model=appnp], role: baseline, published: 83.3±0.5 80.1±0.2}
  - {name: AP-GCN, overrides: [model=apgcn], role: baseline, published: 83.4±0.3 79.7±0.3}
  - {name: PPRGo, overrides: [model=pprgo], role: baseline, published: 82.4±0.2 80.0±0.4}
  - {name: DAGNN, overrides: [model=dagnn], role: baseline, published: 84.4±0.6 80.9±0.5}
  - {name: MLP, overrides: [model=mlp], role: baseline, published: 61.1±0.6 72.7±0.6}
  - {name: SGC, overrides: [model=sgc], role: baseline, published: 81.0±0.2 78.9±0.5}
  - {name: SIGN, overrides: [model=sign], role: baseline, published: 82.1±0.3 79.5±0.5}
  - {name: S2GC, overrides: [model=s2gc], role: baseline, published: 82.7±0.3 79.9±0.3}
  - {name: SGR, overrides: [model=sgr], role: proposed, tune: true, published: 84.1±0.6 81.1±0.6}
  - {name: NGR, overrides: [model=ngr], role: proposed, tune: true, published: 84.6±0.5 81.4±0.4}
  - {name: "SGR, as printed", overrides: [model=sgr, radius=literal, readout=last]}
  - {name: GCNII, overrides: [model=gcnii]}
  - {name: GRAND, overrides: [model=grand]}
notes:
  - '"As printed" follows Equations 3 and 4 from the first hop on, and reads each node at its last hop.
    The other rows have our radius rule and average the hops.'
  - GCNII and GRAND are not in the paper's table, nor in the t-test. GRAND also trains for
    consistent predictions on the unlabelled nodes.
  - The split is Planetoid's, so the seeds differ only in initial weights and dropout.
  - The paper's grid for τ starts at 0.05, and ours at 0.025. On PubMed, SGR and NGR take the square
    roots of the word weights. Both were chosen on validation nodes.
