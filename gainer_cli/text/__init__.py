"""Tokens, TF-IDF, PMI, word vectors and encoders."""
