title: "GAINER Table 4: coherence assessment on GCDC"
paper: gainer
seeds: 1
tau_grid: [0.05, 0.075, 0.1, 0.125, 0.15]
quick: [train.epochs=20, split.folds=3]
columns:
  - {name: Yahoo, overrides: [dataset=gcdc-yahoo]}
  - {name: Clinton, overrides: [dataset=gcdc-clinton]}
  - {name: Enron, overrides: [dataset=gcdc-enron]}
  - {name: Yelp, overrides: [dataset=gcdc-yelp]}
rows:
  - name: Encoder+DNN
    overrides: [model=encoder-dnn]
    role: baseline
    published: 60.70±1.03 64.00±1.36 55.15±1.14 56.45±0.94
  - name: StructSim
    overrides: [model=structsim]
    role: baseline
    published: 63.65±0.74 66.20±0.81 57.00±0.81 58.05±1.21
  - name: StructSim-SGC
    overrides: [model=structsim-sgc]
    role: baseline
    published: 63.43±0.58 66.22±0.68 56.87±0.74 58.07±1.14
  - name: SGR
    overrides: [model=sgr]
    role: proposed
    tune: true
    published: 64.38±0.61 67.05±0.75 57.47±0.76 58.63±1.10
  - name: NGR
    overrides: [model=ngr]
    role: proposed
    tune: true
    published: 64.55±0.76 67.26±0.69 57.09±0.73 59.42±1.17
notes:
  - The paper encodes documents with XLNet (encoder=xlnet), and finds and compares nouns with
    Stanza and GloVe. Here content words stand in for nouns, or spaCy's with coherence.nouns=spacy.
  - The paper's last column, the average of these four, is left out.
