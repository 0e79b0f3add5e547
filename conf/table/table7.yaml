title: "GAINER Table 7: the citation graphs"
paper: gainer
kind: statistics
row_header: Data set
seeds: 1
quick: []
overrides: [model=gcn]
columns:
  - {name: Nodes, measure: nodes}
  - {name: Edges, measure: edges}
  - {name: Classes, measure: classes}
rows:
  - {name: Cora, overrides: [dataset=cora], published: "2,708 5,429 7"}
  - {name: PubMed, overrides: [dataset=pubmed], published: "19,717 44,338 3"}
  - {name: CiteSeer, overrides: [dataset=citeseer], published: "3,312 4,732 6"}
notes:
  - The paper counts citations. We count undirected edges, without repeats and loops.
  - Planetoid's CiteSeer has 15 nodes without features or a label, which the paper does not count.
