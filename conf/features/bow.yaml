# Bag of words, and the numeric columns of your own table. With neither, `structure`.
sources: [bow]
max_words: 4000  # when the words are counted from texts
power: 1.0       # each word's weight is raised to it; below 1, no single word dominates
row_sum: 1.0     # what each node's words add up to; a larger one suits a lower train.lr
