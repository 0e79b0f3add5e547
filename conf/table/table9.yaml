title: "GAINER Table 9: the GCDC data set"
paper: gainer
kind: statistics
row_header: Data set
seeds: 1
quick: []
overrides: [model=encoder-dnn, split=standard]
columns:
  - {name: Documents, measure: rows}
  - {name: Mean words, measure: mean_words}
  - {name: Most words, measure: max_words}
  - {name: Mean sentences, measure: mean_sentences}
rows:
  - {name: Yahoo train, overrides: [dataset=gcdc-yahoo], reads: train, published: 1000 157.2 339 7.8}
  - {name: Yahoo test, overrides: [dataset=gcdc-yahoo], reads: test, published: 200 162.7 314 7.8}
  - {name: Clinton train, overrides: [dataset=gcdc-clinton], reads: train, published: 1000 182.9 346 8.9}
  - {name: Clinton test, overrides: [dataset=gcdc-clinton], reads: test, published: 200 186.0 352 8.8}
  - {name: Enron train, overrides: [dataset=gcdc-enron], reads: train, published: 1000 185.1 353 9.2}
  - {name: Enron test, overrides: [dataset=gcdc-enron], reads: test, published: 200 191.1 348 9.3}
  - {name: Yelp train, overrides: [dataset=gcdc-yelp], reads: train, published: 1000 178.2 347 10.4}
  - {name: Yelp test, overrides: [dataset=gcdc-yelp], reads: test, published: 200 179.1 340 10.1}
notes:
  - Words are split at white space and sentences by their punctuation. The paper uses Stanza.
