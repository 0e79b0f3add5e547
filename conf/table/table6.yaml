title: "GAINER Table 6: memory used in training"
paper: gainer
kind: memory
measures: [memory_bytes]
seeds: 1
columns:
  - {name: Twitter, overrides: [dataset=twitter]}
  - {name: MR, overrides: [dataset=mr]}
  - {name: Snippets, overrides: [dataset=snippets]}
  - {name: TagMyNews, overrides: [dataset=tagmynews]}
rows:
  - {name: SimpleSTC, overrides: [model=simplestc], published: 9.10 9.20 9.15 12.37}
  - {name: SGR, overrides: [model=sgr], published: 8.91 9.03 8.97 12.15}
  - {name: NGR, overrides: [model=ngr], published: 10.01 10.58 10.53 13.67}
notes:
  - Ours is the peak resident memory of a fresh process that trains once, with the graph and the
    radii already built. It includes Python and PyTorch. The paper trained on a GPU, with another
    corpus and other vectors, and does not say how it measured.
