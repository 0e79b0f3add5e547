title: gainer-plus with 20 labels a class and unlabelled texts
overrides: [split.pool=0.5]
columns:
  - {name: Twitter, overrides: [dataset=twitter]}
  - {name: MR, overrides: [dataset=mr]}
  - {name: Snippets, overrides: [dataset=snippets]}
  - {name: TagMyNews, overrides: [dataset=tagmynews]}
rows:
  - {name: TF-IDF + SVM, overrides: [model=tfidf-svm], role: baseline}
  - {name: Encoder + logistic regression, overrides: [model=encoder-logreg], role: baseline}
  - {name: SGR, overrides: [model=sgr], role: baseline}
  - {name: gainer-plus, overrides: [model=gainer-plus], role: proposed}
  - {name: gainer-plus without an encoder, overrides: [model=gainer-plus, encoder=none]}
notes:
  - Half of the texts that neither train nor validate are unlabelled data, and every row is tested
    on the other half. So these values are not those of GAINER's Table 1.
  - On texts, gainer-plus reads the class names and fits its blend on the validation labels. The
    baselines use those labels only to choose settings and epochs.
  - The few-shot defaults of gainer-plus were chosen on more labels than a run has.
