title: Accuracy against speed of prediction, on SST-2
kind: speed
seeds: 1
measures: [accuracy, texts_per_second]
plot: {kind: scatter, log_x: true}
overrides: [split=standard, refit=false]
quick: [split.label_share=0.05]
columns:
  - {name: SST-2, overrides: [dataset=sst2]}
rows:
  - {name: preset=fast, overrides: [preset=fast], minutes: 1}
  - {name: The default, overrides: [model=gainer-plus], minutes: 2}
  - {name: preset=best, overrides: [preset=best, tuning.minutes=12], minutes: 22}
  - {name: fastText, overrides: [model=fasttext-library]}
  - {name: TF-IDF + SVM, overrides: [model=tfidf-svm]}
  - {name: SetFit, overrides: [model=setfit, steps=1000], minutes: 30}
  - {name: model2vec, overrides: [model=model2vec], minutes: 2}
notes:
  - All learn from the same 6,920 training texts, and choose what they choose on the 872 validation
    texts. Each is then loaded, and timed on one thread from the raw test texts to their labels.
  - preset=best gets 12 minutes of its usual 30, and may choose a larger encoder. SetFit gets 1,000
    steps of 16 pairs, where its default would take days, so it may fall short of what it can reach.
  - SetFit, model2vec and preset=fast start from MiniLM. SetFit predicts with torch in float32, as
    it comes, and gainer with ONNX Runtime in 8 bits.
  - fastText's time includes cleaning the texts with one regular expression. The SVM is gainer's
    own, with word pairs and character n-grams.
