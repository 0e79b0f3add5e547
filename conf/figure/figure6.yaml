title: "GAINER Figure 6: the threshold τ of SGR, on Snippets"
paper: gainer
measures: [accuracy, macro_f1]
overrides: [dataset=snippets]
plot: {x_label: Threshold τ}
columns:
  - {name: τ = 0.05, x: 0.05, overrides: [tau=0.05]}
  - {name: τ = 0.075, x: 0.075, overrides: [tau=0.075]}
  - {name: τ = 0.1, x: 0.1, overrides: [tau=0.1]}
  - {name: τ = 0.125, x: 0.125, overrides: [tau=0.125]}
  - {name: τ = 0.15, x: 0.15, overrides: [tau=0.15]}
rows:
  - {name: SGR, overrides: [model=sgr]}
notes:
  - These are test scores, which play no part in choosing τ.
  - The paper builds the word graph from WikiText-103 and uses GloVe vectors. Each table names what
    stands in for them.
