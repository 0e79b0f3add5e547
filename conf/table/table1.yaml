title: "GAINER Table 1: inductive short-text classification with 20 labels a class"
paper: gainer
measures: [accuracy, macro_f1]
tau_grid: [0.05, 0.075, 0.1, 0.125, 0.15]
quick: [train.epochs=10, vectors=encoder]
columns:
  - {name: Twitter, overrides: [dataset=twitter]}
  - {name: MR, overrides: [dataset=mr]}
  - {name: Snippets, overrides: [dataset=snippets]}
  - {name: TagMyNews, overrides: [dataset=tagmynews]}
rows:
  - name: TFIDF+SVM
    overrides: [model=tfidf-svm, pairs=false, pieces=false, text.stop_words=true]
    role: baseline
    published: 57.76±1.59 56.53±1.95 54.66±0.68 54.06±0.44 64.21±1.17 63.81±0.89 34.16±1.80 32.87±1.26
  - name: LDA+SVM
    overrides: [model=lda-svm]
    role: baseline
    published: 52.71±1.72 49.08±3.36 51.86±1.28 50.98±1.58 30.16±2.01 28.71±1.85 21.45±4.67 18.19±1.81
  - name: WideMLP
    overrides: [model=widemlp]
    role: baseline
    published: 57.60±2.49 56.51±3.53 53.12±1.97 51.41±4.28 49.55±1.28 48.69±1.25 24.79±0.78 23.97±0.95
  - name: BERT-AVG
    overrides: [model=transformer, encoder=bert, encoder.pooling=mean]
    role: baseline
    minutes: 5
    published: 50.52±3.61 47.33±4.17 50.46±1.68 48.10±2.95 66.35±0.46 65.83±0.88 62.27±1.61 56.91±1.00
  - name: BERT-CLS
    overrides: [model=transformer, encoder=bert, encoder.pooling=first]
    role: baseline
    minutes: 5
    published: 50.29±0.38 36.32±4.62 50.16±0.33 35.61±1.63 42.08±10.05 38.37±10.91 38.14±5.42 29.13±4.41
  - name: TLGNN
    overrides: [model=tlgnn]
    role: baseline
    published: 54.40±3.02 45.29±8.23 52.44±1.68 46.88±7.14 59.88±2.03 59.21±2.16 34.70±1.16 31.25±1.17
  - name: TextING
    overrides: [model=texting]
    role: baseline
    published: 61.82±2.19 60.77±2.44 58.73±1.02 58.30±1.26 76.26±1.20 75.70±1.41 60.76±1.35 57.22±1.27
  - name: HyperGAT
    overrides: [model=hypergat]
    role: baseline
    published: 56.12±4.81 49.92±11.67 51.59±0.35 44.81±4.23 34.91±0.81 34.80±0.85 24.43±4.39 17.77±3.00
  - name: HGAT-inductive
    overrides: [model=hgat]
    role: baseline
    published: 54.88±1.74 52.51±2.23 52.21±2.10 48.48±7.11 62.56±1.33 61.98±1.36 OOM OOM
  - name: SimpleSTC
    overrides: [model=simplestc]
    role: baseline
    published: 62.19±1.56 62.01±1.59 62.27±1.11 62.14±1.12 80.96±1.69 80.56±2.01 67.17±1.27 63.34±1.38
  - name: SimpleSTC-SGC
    overrides: [model=simplestc-sgc]
    role: baseline
    published: 61.87±1.39 62.06±1.48 61.85±0.99 61.97±1.04 80.21±1.73 80.42±1.76 66.95±1.22 62.86±1.45
  - name: SGR
    overrides: [model=sgr]
    role: proposed
    tune: true
    published: 62.45±1.13 62.49±1.10 62.68±0.66 62.69±0.71 81.16±1.24 81.12±1.37 67.51±0.72 63.63±0.98
  - name: NGR
    overrides: [model=ngr]
    role: proposed
    tune: true
    published: 62.37±1.31 62.78±1.26 62.63±0.82 62.92±0.83 81.44±1.48 81.86±1.80 67.48±1.00 63.89±1.11
  - name: SGR, as printed
    overrides: [model=sgr, radius=literal, readout=last]
  - name: SGR, one radius
    overrides: [model=sgr, radius=fixed]
  - name: SGR, MiniLM alone
    overrides: [model=sgr, vectors=encoder]
notes:
  - The last three rows are not in the paper. Two of them give every word the same radius, and leave
    out e5's vectors.
  - '"As printed" follows Equations 3 and 4 from the first hop on, and reads each node at its last hop.
    The other rows have our radius rule and average the hops.'
  - The graph rows' stand-in for GloVe joins the vectors that MiniLM and e5-small give each word. It
    was chosen on the validation rows of other seeds than the table's, as was keeping Twitter's stop
    words in the word graph.
  - The paper builds the word graph from WikiText-103 and uses GloVe vectors, as preset=paper does.
  - Twitter is without its emoticons and parentheses, which give the labels away. Each seed draws
    its own training and validation texts.
  - SGR's spread on Twitter comes from seed 0, whose 40 validation texts score no better than
    chance, so they cannot choose its epoch. Lower learning rates validate no better beyond noise.
  - The BERT rows are fine-tuned on the labelled texts, for the number of epochs that validates
    best. The paper's are far lower, and at chance on Twitter and MR.
  - HGAT runs without its entity nodes, which need an entity linker.
