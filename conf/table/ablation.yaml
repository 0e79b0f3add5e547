title: What the graph and the radius of each node add to gainer-plus
row_header: gainer-plus with
overrides: [model=gainer-plus]
columns:
  - {name: Twitter, overrides: [dataset=twitter, split.pool=0.5]}
  - {name: MR, overrides: [dataset=mr, split.pool=0.5]}
  - {name: Snippets, overrides: [dataset=snippets, split.pool=0.5]}
  - {name: TagMyNews, overrides: [dataset=tagmynews, split.pool=0.5]}
  - {name: Cora, overrides: [dataset=cora]}
  - {name: CiteSeer, overrides: [dataset=citeseer]}
  - {name: PubMed, overrides: [dataset=pubmed]}
rows:
  - {name: No graph, overrides: [radius=fixed, radius.hops=0], role: baseline}
  - {name: One radius for all, overrides: [radius=fixed, radius.hops=4], role: baseline}
  - {name: A radius for each, role: proposed}
  - name: A radius for each, without class names
    overrides: [class_names=false]
    columns: [Twitter, MR, Snippets, TagMyNews]
notes:
  - The one radius is 4 hops. The text sets have 20 labels a class, and half of their other texts
    as unlabelled data.
  - The few-shot defaults of gainer-plus were chosen on more labels than a run has.
