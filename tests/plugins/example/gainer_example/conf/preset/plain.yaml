about: Class centres on words, pairs and pieces
model: centroids
model/ngrams: rich
