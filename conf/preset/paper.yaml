about: The papers' own inputs for a graph of words, GloVe 300d and WikiText-103 (1.2 GB to download)
vectors: glove300
corpus: wikitext103
