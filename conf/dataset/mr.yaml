name: mr
task: stc
about: 10,662 film-review sentences by sentiment (Pang and Lee 2005)
reader: short_texts:read_mr
settings:
  split: few-shot
files:
  train_texts:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/mr/text_train.txt
    sha256: c130e4f3f3d7e88707f78559df33096b4a454ed9176332e9d95a1287c6899d1f
  train_labels:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/mr/label_train.txt
    sha256: 638faa79d55872b904d30fcee39f847aaff6ea9bae3e987041c363bb5387e390
  test_texts:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/mr/text_test.txt
    sha256: 1a5c7825de62b4f5b90f3c2503455d66808a80c0a41f8342d8ad2a849339637e
  test_labels:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/mr/label_test.txt
    sha256: 8baa6a4b0eefbf203398a34720a27d7fa4d836bbdae1b61926a531d732bc8101
