# Bag of words, or the numeric columns of your own table.
sources: [bow]
max_words: 4000  # when the words are counted from texts
