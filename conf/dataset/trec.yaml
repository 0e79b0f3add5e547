name: trec
task: stc
about: 5,952 questions in 6 types (Li and Roth 2002)
reader: short_texts:read_trec
settings:
  split: standard
  # Question words are stop words, and they carry the label.
  text.stop_words: false
files:
  archive:
    url: https://raw.githubusercontent.com/nltk/nltk_data/5db857e6f7df11eabb5e5665836db9ec8df07e28/packages/corpora/qc.zip
    sha256: 091fb01e50883014d150acb7d5013d787136968b3f955ae01725a65e7e80f304
