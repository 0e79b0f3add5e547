name: wikitext103
min_count: 10
lead_sections: true
file:
  path: wikitext-103-raw/wiki.train.raw
how_to_get: >-
  It is the training split of the Hugging Face data set wikitext (wikitext-103-raw-v1),
  saved as text with one row a line.
