name: stc
brings:
  dataset: stc-example
  model: sgr
