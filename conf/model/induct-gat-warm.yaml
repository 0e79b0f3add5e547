# A child of induct-gcn, so that the GCN from which it starts is trained as that model is.
defaults: [induct-gcn, _self_]

name: induct-gat-warm
about: "Our own: InducT-GAT that goes on from a trained induct-gcn, and never validates below it"
runs:
  stc: {source: "texts.induct_gat:InductGAT"}

heads: 2
hidden: 256
edge_weights: scaled
gatv2: false
residual: false
start: gcn
