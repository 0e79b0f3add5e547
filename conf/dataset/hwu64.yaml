name: hwu64
task: stc
about: 10,030 home-assistant requests in 64 intents (Liu et al. 2019)
reader: short_texts:read_hwu
settings:
  split: standard
  text.stop_words: false
files:
  train_texts:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/train/seq.in
    sha256: 6f37991e7920711e3c5024f5f5ac535882b9da1df84e837d889c5a53ef91cd4f
  train_labels:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/train/label
    sha256: 90e21d2f25cba02dd332b6cdb7d09d4fe178680b91a4469adf1790f753f7df2c
  test_texts:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/test/seq.in
    sha256: c0129df86114872dd58ac48448fd5559ed6679895b1938f469cf360f7c85ba79
  test_labels:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/test/label
    sha256: aec9b5c05528709ec48202dddd7ee1789536a5562866d91feef102d5d9476815
  texts_5:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/train_5/seq.in
    sha256: d85338c0020f11922d52c478000595b424ce0752465abc9e6b8d4231bad4807a
  labels_5:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/train_5/label
    sha256: f5806f5225c3d84e2cff3ff1209d5865b36230d7b47d63b2bc10cc8a01c48155
  texts_10:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/train_10/seq.in
    sha256: 285193d07bb7fc7e26346924a55a991c581ad6445c2762b4beaf5ecd35df612a
  labels_10:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/HWU64/train_10/label
    sha256: c40a013fa9b98df59c4a58e069cc543d003e89e2426633ab6e964f84f3773454
