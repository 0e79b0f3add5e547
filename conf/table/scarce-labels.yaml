title: gainer-plus from no labels to twenty a class, with unlabelled texts
seeds: 3
columns:
  - {name: BANKING77, overrides: [dataset=banking77]}
  - {name: CLINC150, overrides: [dataset=clinc150]}
  - {name: HWU64, overrides: [dataset=hwu64]}
  - {name: Snippets, overrides: [dataset=snippets]}
  - {name: TagMyNews, overrides: [dataset=tagmynews]}
  - {name: SST-2, overrides: [dataset=sst2]}
row_header: Labels a class
rows:
  - {name: None, overrides: [model=gainer-plus, split=zero-shot], seeds: 1}
  - {name: "1", overrides: [model=gainer-plus, split=k-shot]}
  - {name: "5", overrides: [model=gainer-plus, split=k-shot, split.shots=5]}
  - {name: "20", overrides: [model=gainer-plus, split=k-shot, split.shots=20]}
notes:
  - The labels are drawn from the published training rows, whose other texts are unlabelled data. No
    row validates, and the published test texts stay out of the graph. Every row reads the class
    names. Without labels, nothing is drawn at random.
