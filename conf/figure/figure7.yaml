title: "GAINER Figure 7: training time against accuracy, on PubMed"
paper: gainer
measures: [accuracy, fit_seconds]
plot: {kind: scatter, log_x: true}
columns:
  - {name: PubMed, overrides: [dataset=pubmed]}
rows:
  - {name: SGR, overrides: [model=sgr]}
  - {name: NGR, overrides: [model=ngr]}
  - {name: SGC, overrides: [model=sgc]}
  - {name: S2GC, overrides: [model=s2gc]}
  - {name: SIGN, overrides: [model=sign]}
  - {name: GCN, overrides: [model=gcn]}
  - {name: GAT, overrides: [model=gat]}
  - {name: JK-Net, overrides: [model=jknet]}
  - {name: APPNP, overrides: [model=appnp]}
  - {name: AP-GCN, overrides: [model=apgcn]}
  - {name: PPRGo, overrides: [model=pprgo]}
  - {name: DAGNN, overrides: [model=dagnn]}
notes:
  - A time is the wall time of the run that is stored, so it depends on what else the machine was
    doing. It includes propagation and validation, and leaves out the radii, which all seeds share.
  - The paper's times are on a GPU.
