title: "GAINER Figure 5: the embedding size of NGR, on Snippets"
paper: gainer
measures: [accuracy, macro_f1]
overrides: [dataset=snippets]
plot: {x_label: Embedding size, log_x: true}
columns:
  - {name: 16, x: 16, overrides: [hidden=16]}
  - {name: 32, x: 32, overrides: [hidden=32]}
  - {name: 64, x: 64, overrides: [hidden=64]}
  - {name: 128, x: 128, overrides: [hidden=128]}
  - {name: 256, x: 256, overrides: [hidden=256]}
rows:
  - {name: NGR, overrides: [model=ngr]}
notes:
  - The size is that of the words' states in NGR.
  - The paper builds the word graph from WikiText-103 and uses GloVe vectors. Each table names what
    stands in for them.
