# Bag of words, and the numeric columns of your own table. With neither, `structure`.
sources: [bow]
max_words: 4000  # when the words are counted from texts
