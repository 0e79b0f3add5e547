name: fasttext-library
about: The fastText library itself, for comparison. Needs the extra `peers`
runs:
  stc: {source: "peers.fasttext_library:FastTextLibrary", graph: none, needs: {tokens: true}}

schedules: [[10, 0.2], [25, 0.7]]  # epochs and learning rate, chosen on validation data

tuned:
  stc: {text.cleaning: symbols, text.stop_words: false}
  stc/standard: {refit: true}
