title: gainer-plus with the full training sets
overrides: [split=standard]
quick: [train.epochs=3, split.label_share=0.1]
columns:
  - {name: BANKING77, overrides: [dataset=banking77]}
  - {name: TREC, overrides: [dataset=trec]}
  - {name: NICE-45, overrides: [dataset=nice45]}
  - {name: R8, overrides: [dataset=r8]}
  - {name: SST-2, overrides: [dataset=sst2]}
  - {name: TagMyNews, overrides: [dataset=tagmynews]}
  - {name: MR, overrides: [dataset=mr]}
  - {name: Snippets, overrides: [dataset=snippets]}
  - {name: Twitter, overrides: [dataset=twitter]}
  - {name: NICE-2, overrides: [dataset=nice2]}
  - {name: CLINC150, overrides: [dataset=clinc150]}
rows:
  - {name: TF-IDF + SVM, overrides: [model=tfidf-svm], role: baseline}
  - {name: Encoder + logistic regression, overrides: [model=encoder-logreg], role: baseline}
  - {name: fastText, overrides: [model=fasttext], role: baseline}
  - {name: gainer-plus, overrides: [model=gainer-plus], role: proposed}
  - {name: gainer-plus without an encoder, overrides: [model=gainer-plus, encoder=none]}
notes:
  - TREC and Twitter are the clean forms. NICE is another edition than the InducT-GAT paper's.
  - The test rows are the same for all seeds. Where a data set names its validation rows too, a
    model that draws nothing at random has no spread.
  - In Twitter's standard split, 8% of the test texts repeat a training text.
  - gainer-plus reads the class names and fits its blend on the validation labels. It and the two
    linear baselines then train again with the validation rows added, and fastText does not.
