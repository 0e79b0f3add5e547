title: Other forms of attention for InducT-GAT
seeds: 3
overrides: [split=standard]
quick: [train.epochs=3, split.label_share=0.1]
columns:
  - {name: TREC, overrides: [dataset=trec]}
  - {name: NICE-45, overrides: [dataset=nice45]}
  - {name: R8, overrides: [dataset=r8]}
rows:
  - {name: InducT-GCN, overrides: [model=induct-gcn], role: baseline}
  - {name: InducT-GAT, overrides: [model=induct-gat, heads=2], role: proposed}
  - name: with GATv2's scores
    overrides: [model=induct-gat, heads=2, gatv2=true]
    role: proposed
    columns: [TREC, NICE-45]
  - name: with a residual path
    overrides: [model=induct-gat, heads=2, residual=true]
    role: proposed
    columns: [TREC, NICE-45]
  - {name: started from InducT-GCN, overrides: [model=induct-gat-warm], role: proposed}
notes:
  - Every InducT-GAT here has two heads. The paper's tables have its own numbers of heads.
