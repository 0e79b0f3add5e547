name: gainer-fast
about: "Our own: a row of logits for each word and word pair, summed. The model of preset=fast"
runs:
  stc:
    source: "fast.student:Student"
    tags: true
    graph: none
    needs: {teacher: true, words: if-encoder}

c: 0.2             # the SVM's inverse regularisation
class_names: true  # a class's name is one of its examples, here and for the teacher

tuned:
  stc: {encoder: minilm-e5, text.cleaning: symbols, text.stop_words: false}  # for the teacher
  stc/standard: {refit: true}
