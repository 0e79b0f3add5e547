name: encoder-dnn
about: A two-layer network on a frozen encoder's output
runs:
  coherence: {source: "texts.encoder_dnn:EncoderDNN", graph: none, needs: {encodings: true}}
  stc: {source: "texts.encoder_dnn:EncoderDNN", graph: none, needs: {encodings: true}}

hidden: 200  # 0 is a linear head
dropout: 0.5

tuned:
  coherence:
    train.epochs: 160
