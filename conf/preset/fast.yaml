about: A table of words and word pairs, with no transformer at prediction
model: gainer-fast
