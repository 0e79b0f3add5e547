title: Coherence assessment on two public data sets
seeds: 1
tau_grid: [0.05, 0.075, 0.1, 0.125, 0.15]
quick: [train.epochs=20, split.folds=3]
columns:
  - {name: CoheSentia, overrides: [dataset=cohesentia]}
  - {name: WikiText shuffle, overrides: [dataset=wikitext-shuffle]}
rows:
  - {name: Majority class, overrides: [model=encoder-dnn], reads: majority}
  - {name: Encoder+DNN, overrides: [model=encoder-dnn], role: baseline}
  - {name: StructSim, overrides: [model=structsim], role: baseline}
  - {name: StructSim-SGC, overrides: [model=structsim-sgc], role: baseline}
  - {name: SGR, overrides: [model=sgr], role: proposed, tune: true}
  - {name: NGR, overrides: [model=ngr], role: proposed, tune: true}
notes:
  - These data sets stand in for GCDC, and say nothing about the paper's figures on it.
  - On the shuffle test the graph models give all documents the same features, so that only their
    subgraphs differ. That validates 10 points better there than the encoder's features.
  - Folds share training rows, so the t-test overstates the evidence. One fold's validation rows
    are another's test rows, which slightly favours a model whose settings were tuned.
