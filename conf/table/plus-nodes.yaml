title: gainer-plus on citation graphs and heterophilous graphs
columns:
  - {name: Cora, overrides: [dataset=cora]}
  - {name: CiteSeer, overrides: [dataset=citeseer]}
  - {name: PubMed, overrides: [dataset=pubmed]}
  - {name: Texas, overrides: [dataset=texas]}
  - {name: Cornell, overrides: [dataset=cornell]}
  - {name: Wisconsin, overrides: [dataset=wisconsin]}
  - {name: Chameleon, overrides: [dataset=chameleon_filtered]}
  - {name: Squirrel, overrides: [dataset=squirrel_filtered]}
  - {name: Actor, overrides: [dataset=actor]}
  - {name: Minesweeper (AUC), overrides: [dataset=minesweeper], measure: roc_auc}
  - {name: Tolokers (AUC), overrides: [dataset=tolokers], measure: roc_auc}
rows:
  - {name: MLP, overrides: [model=mlp], role: baseline}
  - {name: GCN, overrides: [model=gcn], role: baseline}
  - {name: NGR, overrides: [model=ngr], role: baseline}
  - {name: GCNII, overrides: [model=gcnii], role: baseline, columns: [Cora, CiteSeer, PubMed]}
  - {name: GRAND, overrides: [model=grand], role: baseline, columns: [Cora, CiteSeer, PubMed]}
  - {name: gainer-plus, overrides: [model=gainer-plus], role: proposed}
notes:
  - On the eight heterophilous graphs, each seed takes another of the ten published splits.
    Chameleon and Squirrel are the versions without duplicate nodes.
