name: wikitext-shuffle
task: coherence
about: 500 WikiText-2 paragraphs and a copy of each with its sentences shuffled
reader: coherence:read_shuffle_test
options: {pairs: 500}
settings:
  split: kfold
  coherence.window: 12
files:
  file:
    url: https://raw.githubusercontent.com/pytorch/examples/77f55b912142e11fcfdf5b530231fb9c52f181e8/word_language_model/data/wikitext-2/train.txt
    sha256: 9e9fa1ad55b1c2c95b08e37dd8e653f638fac2c6de904b79e813611eefbc985f
