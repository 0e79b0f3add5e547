name: tag
brings:
  dataset: tag-example
  model: sgr
