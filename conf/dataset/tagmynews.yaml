name: tagmynews
task: stc
about: 31,281 news titles in 7 topics (Vitale et al. 2012)
reader: short_texts:read_split_json
settings:
  split: few-shot
files:
  file:
    url: https://raw.githubusercontent.com/KEAML-JLU/MI-DELIGHT/bf4cedfc2226c3bd396685570375acfafbe39afb/original_datasets/TagMyNews/TagMyNews_split.json
    sha256: 8d6f29f63e434bf9d5eafb69e8d3b25895fd49dcf95ca0182bdcd1d1df05b72d
