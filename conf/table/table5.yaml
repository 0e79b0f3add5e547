title: "GAINER Table 5: the short-text data sets"
paper: gainer
kind: statistics
row_header: Data set
seeds: 1
quick: []
overrides: [model=tfidf-svm, text.cleaning=paper, text.stop_words=true]
columns:
  - {name: Texts, measure: rows}
  - {name: Mean length, measure: mean_tokens}
  - {name: Classes, measure: classes}
  - {name: Distinct words, measure: vocabulary}
rows:
  - {name: Twitter, overrides: [dataset=twitter], published: 9970 6.6 2 20726}
  - {name: MR, overrides: [dataset=mr], published: "10,661 11.2 2 18447"}
  - {name: Snippets, overrides: [dataset=snippets], published: 10174 17.5 8 25906}
  - {name: TagMyNews, overrides: [dataset=tagmynews], published: 31279 6.5 7 231218}
notes:
  - Texts are counted without repeats and empty ones. Lengths and words are counted over all rows,
    after cleaning and without stop words.
  - Our copy of Twitter lacks the links and most mentions, and its emoticons are removed, so more
    of its texts are repeats.
