title: "InducT-GAT Table 5: the proprietary data set, and two public ones of its kind"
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
  - {name: Proprietary, absent: not public, published: "27400 19,180 8220 7.8 193"}
  - {name: BANKING77, overrides: [dataset=banking77]}
  - {name: CLINC150, overrides: [dataset=clinc150]}
notes:
  - The paper's set of finance intents is not public. BANKING77 and CLINC150 are the nearest public
    ones, and say nothing about it.
