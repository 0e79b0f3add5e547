name: twitter-leaky
task: stc
about: The same tweets with their emoticons, which give the labels away
reader: short_texts:read_twitter
options: {keep_emoticons: true}
settings:
  split: standard
files:
  file:
    url: https://raw.githubusercontent.com/KEAML-JLU/MI-DELIGHT/bf4cedfc2226c3bd396685570375acfafbe39afb/original_datasets/Twitter/twitter_split.json
    sha256: 5e25291f2098734e1667471c9e0b7bdefbe320c820b9b297e0fc95295e2399b1
