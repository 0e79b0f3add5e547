name: clinc150
task: stc
about: 22,500 assistant queries in 150 intents (Larson et al. 2019)
reader: short_texts:read_clinc
settings:
  split: standard
  text.stop_words: false
files:
  file:
    url: https://raw.githubusercontent.com/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data/data_full.json
    sha256: 36923c3705a59e08fe9c3883d8bc2dd966ef93e22cb78ac41171782a698d56e0
  texts_5:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/CLINC150/train_5/seq.in
    sha256: 6b65a2e54d66c502c366abe03dec1f5b1987336f956b328fecdefcbe0edae3f9
  labels_5:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/CLINC150/train_5/label
    sha256: a954c2aeb575ad5d6f6b1efe07155b26d97c15799c5cc991c83087825ca09967
  texts_10:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/CLINC150/train_10/seq.in
    sha256: f03385d063e5139723aeb94cc1014409d87aecd19bab46a301d025c2e012fa9d
  labels_10:
    url: https://raw.githubusercontent.com/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5/Datasets/CLINC150/train_10/label
    sha256: 5e35540a477d0d255dbc7a99b352ca276fb6cc2e52b21b3f5c26f9cec8d0d647
