# Every key can be set on the command line: gainer train tau=0.05 train.lr=0.01
# A model's file and a data set's file may change these defaults; `gainer config` shows which did.
defaults:
  - _self_
  - corpus: wikitext2
  - vectors: encoder
  - encoder: minilm
  - radius: stationary
  - features: bow
  - split: random
  - model: sgr
  - dataset: stc-example
  - task: stc
  - preset: default

tau: 0.1            # the distance at which a node stops; smaller gives larger radii
max_radius: 20
inference: attach   # coherence: attach (one-way) or exact (renormalise for each document)
refit: false        # once the settings are chosen, train again with the validation rows added
keep_texts: false   # fit: true saves the training texts, for --explain to quote
measure: accuracy   # or macro_f1, roc_auc: ranks a sweep, and is what train.monitor follows
seed: 0             # draws the split, the initial weights and the dropout
device: cpu         # or cuda, cuda:1
engine: auto        # or dgl, torch

text:
  cleaning: paper   # paper, words, unicode or symbols
  stop_words: true
  stop_list:
    url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/stopwords.zip
    sha256: 15c94179887425ca1bedc265608cab9f27d650211f709bb929e320990a4b01d1

graph:
  window: 5         # tokens in a PMI window
  word_edges: 0     # each word keeps this many of its strongest edges; 0 keeps all
  weighted: false   # word graph: PMI weights in place of 0 or 1
  min_count: 2      # document-word graph: rarer words are dropped
  neighbours: 10    # text graph: nearest texts that each text links to; SHINE: nearest entities
  max_texts: 200000 # text graph: of more texts, it holds a sample; 0 holds all
  topics: 0         # graph of all texts and words: nodes for this many biterm topics
  tagger: en_core_web_md  # SHINE: the spaCy model for tags and entities; null keeps words only
  entities: false   # SHINE: add the view of the tagger's names and noun chunks

text_head:          # what follows the word graph in SimpleSTC, SGR and NGR
  hidden: 200
  dropout: 0.9
  threshold: 0.65   # labelled texts are linked above this cosine
  max_texts: 2000   # with more labelled texts than this, they are not linked

coherence:
  nouns: content    # content (all content words; no download) or spacy
  spacy_model: en_core_web_md
  min_tokens: 6     # shorter sentences are dropped
  similarity: 0.65  # with spacy, two nouns at this cosine link their sentences
  k: 4              # sentences in a subgraph
  window: 8         # sentences within which subgraphs are counted
  merge_isomorphic: false  # true ignores the order of a subgraph's sentences
  pattern_edges: true      # link patterns that occur together, by PMI
  features: encoder        # hashed words with encoder=none; constant judges by structure alone
  one_hot_patterns: false  # a feature for each pattern, in place of zeros; constant implies it

tuning:             # of gainer-plus's encoder, which preset=best switches on
  minutes: 0.0      # for the whole run; 0 tunes nothing
  encoders: [mpnet, roberta]  # tried beside the run's own
  device: auto      # a GPU if there is one; setting `device` sets this too

train:
  epochs: 200
  lr: 0.01
  weight_decay: 0.0
  batch_size: 0     # 0 is all training rows at once
  patience: 0       # stop after this many epochs without progress; 0 never stops early
  validate_every: 1
  monitor: accuracy # keep the epoch with the best validation accuracy, macro_f1, roc_auc or loss
  optimizer: adam   # or adamw
  schedule: constant  # or linear, which takes the learning rate down to 0
  warmup: 0.0       # the share of the steps over which the learning rate rises from 0
  checkpoint_seconds: 60
