name: lda-svm
about: A linear SVM on each text's mixture of LDA topics
runs:
  stc: {source: "texts.lda_svm:LdaSVM", tags: true, graph: none, needs: {tokens: true}}

topics: 50
c: [1.0, 0.1, 10.0]
