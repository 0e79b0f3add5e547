name: encoder-logreg
about: Logistic regression on a frozen sentence encoder's vectors
runs:
  stc: {source: "texts.encoder_logreg:EncoderLogReg", tags: true, graph: none, needs: {encodings: true}}

c: [10.0, 1.0, 100.0]

tuned:
  standard: {refit: true}
