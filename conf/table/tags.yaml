title: Several tags a text
overrides: [split=standard]
quick: [train.epochs=3, split.label_share=0.1]
measures: [micro_f1, macro_f1]
seeds: 3
columns:
  - {name: GoEmotions, overrides: [dataset=goemotions]}
  - {name: NLU++ banking, overrides: [dataset=nlupp-banking]}
  - {name: NLU++ hotels, overrides: [dataset=nlupp-hotels]}
rows:
  - {name: TF-IDF + SVM, overrides: [model=tfidf-svm], role: baseline}
  - {name: Encoder + logistic regression, overrides: [model=encoder-logreg], role: baseline}
  - {name: fastText, overrides: [model=fasttext], role: baseline}
  - {name: gainer-plus, overrides: [model=gainer-plus], role: proposed}
notes:
  - Every model learns each tag against the rest, and gets its thresholds from the validation rows
    in the same way.
  - NLU++ is its paper's large setting, in which 18 of the 20 folds train. The seed picks the two
    that test. Its slots are not used.
