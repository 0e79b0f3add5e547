# A GloVe or word2vec text file, named with --vectors FILE.
name: glove
