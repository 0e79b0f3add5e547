title: "InducT-GAT Table 3: the benchmark data sets"
paper: induct-gat
kind: statistics
row_header: Data set
seeds: 1
quick: []
overrides: [model=tfidf-svm, split=standard]
columns:
  - {name: Texts, measure: rows}
  - {name: Train, measure: train_rows}
  - {name: Test, measure: test_rows}
  - {name: Mean length, measure: mean_words}
  - {name: Classes, measure: classes}
rows:
  - {name: R8, overrides: [dataset=r8], published: "7,674 5,485 2,189 65.72 8"}
  - {name: MR, overrides: [dataset=mr], published: "10,662 7,108 3,554 20.39 2"}
  - {name: TagMyNews, overrides: [dataset=tagmynews], published: "32,549 29,294 3254 5.1 7"}
  - {name: Twitter, overrides: [dataset=twitter], published: "10,000 7,000 3,000 11.64 2"}
  - {name: TREC, overrides: [dataset=trec], published: "5,952 5,452 500 10.06 6"}
  - {name: SST-2, overrides: [dataset=sst2], published: "9,613 7,792 1,821 20.32 2"}
notes:
  - Train includes the validation rows. Lengths are in words split at white space, with stop words.
  - Our TagMyNews has no repeated titles.
  - TagMyNews and Twitter have the splits of our copies, which are not the paper's.
