name: clinc150
task: stc
about: 22,500 assistant queries in 150 intents (Larson et al. 2019)
reader: short_texts:read_clinc
brings:
  split: standard
  text.stop_words: false
files:
  file:
    url: https://raw.githubusercontent.com/clinc/oos-eval/828f8093932c8fe6ca7936c3d2e52903b1c523de/data/data_full.json
    sha256: 36923c3705a59e08fe9c3883d8bc2dd966ef93e22cb78ac41171782a698d56e0
