name: tfidf-svm
about: A linear SVM on TF-IDF of words, word pairs and pieces of words
runs:
  stc: {source: "texts.tfidf_svm:TfidfSVM", tags: true, graph: none, needs: {tokens: true}}

pairs: true
pieces: true
c: [0.3, 0.1, 1.0]

tuned:
  all: {text.cleaning: unicode, text.stop_words: false}
  standard: {refit: true}
