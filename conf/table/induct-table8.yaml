title: "InducT-GAT Table 8: InducT-GAT against the best other model"
paper: induct-gat
seeds: 3
overrides: [split=standard]
quick: [train.epochs=3, split.label_share=0.1]
row_header: Data set
columns:
  - {name: InducT-GAT, overrides: [model=induct-gat]}
  - name: Best other model
    best_of: [[model=induct-gcn], [model=widemlp], [model=fasttext], [model=tfidf-svm]]
rows:
  - {name: NICE-45, overrides: [dataset=nice45], published: 77.19 72.79}
  - {name: NICE-45 (2022), overrides: [dataset=nice45-2022], published: 77.19 72.79}
  - {name: NICE-2, overrides: [dataset=nice2], published: 95.15 99.76}
  - {name: NICE-2 (2022), overrides: [dataset=nice2-2022], published: 95.15 99.76}
  - {name: TagMyNews, overrides: [dataset=tagmynews], published: 68.04 62.7}
  - {name: Proprietary, absent: not public, published: 83.26 81.06}
  - {name: BANKING77, overrides: [dataset=banking77]}
  - {name: MR, overrides: [dataset=mr], published: 85.12 90.21}
  - {name: STOPS-41, overrides: [dataset=stops41], published: 82.54 -}
  - {name: STOPS-2, overrides: [dataset=stops2], published: 84.83 -}
  - {name: TREC, overrides: [dataset=trec], published: 95.84 99.4}
  - {name: TREC (leaky), overrides: [dataset=trec-leaky], published: 95.84 99.4}
  - {name: R8, overrides: [dataset=r8], published: 97.57 98.53}
  - {name: Twitter, overrides: [dataset=twitter], published: 97.14 99.97}
  - {name: Twitter (leaky), overrides: [dataset=twitter-leaky], published: 97.14 99.97}
  - {name: SST-2, overrides: [dataset=sst2], published: 81.37 94.78}
notes:
  - Our best other model is the one of InducT-GCN, WideMLP, fastText and TF-IDF + SVM with the best
    validation accuracy. None is pretrained, and the paper's best is mostly a fine-tuned
    transformer. Its Tables 6 and 7 have those.
  - The leaky forms give the label away. Each TREC question starts with its fine label, and each
    tweet keeps the emoticon that labelled it. The paper's figure is shown beside both forms.
  - TagMyNews and Twitter have the splits of our copies, which are not the paper's.
  - NICE-45 and NICE-2 are another edition of the Nice list than the paper's, with a split of our
    own. The paper's edition is marked 2022.
  - The paper's STOPS figures are of a sample.
  - The paper's set of finance intents is not public. BANKING77 and CLINC150 are the nearest public
    ones, and say nothing about it.
  - In Twitter's standard split, 8% of the test texts repeat a training text.
  - TF-IDF + SVM trains again with the validation rows added. InducT-GAT and the others do not.
