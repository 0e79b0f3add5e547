name: coherence
brings:
  dataset: coherence-example
  model: sgr
