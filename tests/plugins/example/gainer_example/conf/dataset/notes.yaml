name: notes
task: stc
about: One LABEL:TEXT a line
reader: gainer_example.readers:read_colon_lines
settings: {split: random, text.cleaning: unicode, text.stop_words: false}
how_to_get: Export it from the notes app.
files:
  file: {path: notes.txt}  # under data/; or {url: ..., sha256: ...} for a download
