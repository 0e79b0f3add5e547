name: banking77
task: stc
about: 13,083 banking queries in 77 intents (Casanueva et al. 2020)
reader: short_texts:read_banking
settings:
  split: standard
  text.stop_words: false
files:
  train:
    url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/train.csv
    sha256: b06e26ac675513959a63135f11b94ea7786ed02da65db93a5650d8838cbc664b
  test:
    url: https://raw.githubusercontent.com/PolyAI-LDN/task-specific-datasets/57ec275d8078af65b7731c2a98be812d844a6d6b/banking_data/test.csv
    sha256: d12d6e3bc4c3103966ae786dc435913c0c563dfa328f5a3646d0e62cfeeb474d
  texts_5:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/BANKING77/train_5/seq.in
    sha256: 09125b6aeb6852b07cf707c690fe23273217243ae259f49e26b0dc3f2f6d502b
  labels_5:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/BANKING77/train_5/label
    sha256: e6be8a04aba7c583474bb20595e36e3fd68845121dac2840e320e6398e2de3d2
  texts_10:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/BANKING77/train_10/seq.in
    sha256: 3b9f7eebee78ed65ccb37fbc94f1be381f59860c83a2f855c59836d2fdcc73b4
  labels_10:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/BANKING77/train_10/label
    sha256: bbd4fc38a7bf95940f3d010453a7d3ed22641b0c211d76752f84c92421885b01
