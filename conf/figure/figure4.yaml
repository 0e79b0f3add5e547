title: "GAINER Figure 4: the share of labelled texts, on Snippets"
paper: gainer
measures: [accuracy, macro_f1]
overrides: [dataset=snippets]
plot: {x_label: Labelled training texts (% of all), log_x: true}
columns:  # x is 8 classes times the shots, of 10,174 texts
  - {name: 5 a class, x: 0.39, overrides: [split.shots=5]}
  - {name: 10 a class, x: 0.79, overrides: [split.shots=10]}
  - {name: 20 a class, x: 1.57, overrides: [split.shots=20]}
  - {name: 40 a class, x: 3.15, overrides: [split.shots=40]}
  - {name: 80 a class, x: 6.29, overrides: [split.shots=80]}
rows:
  - {name: SGR, overrides: [model=sgr]}
  - {name: NGR, overrides: [model=ngr]}
  - {name: SimpleSTC, overrides: [model=simplestc]}
notes:
  - Another 20 texts a class validate, and the rest are the test set.
  - The paper builds the word graph from WikiText-103 and uses GloVe vectors. Each table names what
    stands in for them.
