title: "InducT-GAT Table 4: the goods and services data sets"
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
  - {name: NICE-45, overrides: [dataset=nice45], published: "9,593 6,715 2,878 3.75 45"}
  - {name: NICE-45 (2022), overrides: [dataset=nice45-2022], published: "9,593 6,715 2,878 3.75 45"}
  - {name: NICE-2, overrides: [dataset=nice2], published: "9,593 6,715 2,878 3.75 2"}
  - {name: NICE-2 (2022), overrides: [dataset=nice2-2022], published: "9,593 6,715 2,878 3.75 2"}
  - {name: STOPS-41, overrides: [dataset=stops41], published: "20,341 14,238 6,103 5.64 41"}
  - {name: STOPS-2, overrides: [dataset=stops2], published: "20,341 14,238 6,103 5.64 2"}
notes:
  - NICE-45 and NICE-2 are another edition of the Nice list than the paper's, with a split of our
    own. The paper's edition is marked 2022.
  - The paper's STOPS figures are of a sample.
