name: gainer-plus
about: "Our own: radius smoothing, blended with what needs no graph. The default of gainer fit"
runs:
  stc:
    source: "plus.texts:TextPlus"
    tags: true
    graph: text
    needs: {tokens: true, radius: true, encodings: if-encoder}
    settings: {class_names: true, cascade: true}
  tag:
    source: "plus.nodes:NodePlus"
    tags: true
    graph: node
    transductive: true
    needs: {radius: true}
    settings: {hidden: 32, dropout: 0.5, views: 2, consistency: 1.0, temperature: 0.3}
  coherence:
    source: "plus.documents:DocumentPlus"
    graph: none
    needs: {sentences: true}

tuned:
  stc: {encoder: minilm-e5, text.cleaning: symbols, text.stop_words: false}
  stc/standard: {refit: true}
  tag:
    tau: 0.05
    max_radius: 5
    features.power: 0.5  # changes nothing where words are only present or absent
    train.lr: 0.02
    train.weight_decay: 5.0e-4
    train.monitor: loss
    train.epochs: 1000
    train.patience: 200
    train.validate_every: 5
