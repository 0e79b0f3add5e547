# GloVe 6B in 300 dimensions, which the papers use. The download has 862 MB.
name: glove
archive:
  url: https://huggingface.co/stanfordnlp/glove/resolve/1db2080b2d94def6e5b0386a523102f9d8849e9d/glove.6B.zip
  sha256: 6471382cdd837544bf3ac72497a38715e845897d265b2b424b4761832009c837
member: glove.6B.300d.txt
