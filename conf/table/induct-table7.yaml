title: "InducT-GAT Table 7: inductive and transductive models on the benchmarks"
paper: induct-gat
seeds: 3
overrides: [split=standard]
quick: [train.epochs=3, split.label_share=0.1]
columns:
  - {name: R8, overrides: [dataset=r8]}
  - {name: MR, overrides: [dataset=mr]}
  - {name: TagMyNews, overrides: [dataset=tagmynews]}
  - {name: Twitter, overrides: [dataset=twitter]}
  - {name: Twitter (leaky), overrides: [dataset=twitter-leaky], published_as: Twitter}
  - {name: TREC, overrides: [dataset=trec]}
  - {name: TREC (leaky), overrides: [dataset=trec-leaky], published_as: TREC}
  - {name: SST-2, overrides: [dataset=sst2]}
rows:
  - name: BERT
    overrides: [model=transformer, encoder=bert]
    gpu: true
    minutes: 20
    seeds: 1
    published: 98.171 86.94 - 99.96 99.4 91.37
  - name: RoBERTa
    overrides: [model=transformer, encoder=roberta, train.lr=2e-5]
    gpu: true
    minutes: 20
    seeds: 1
    published: 98.171 89.42 - 99.9 98.6 94.01
  - name: DeBERTa
    overrides: [model=transformer, encoder=deberta, train.lr=2e-5]
    gpu: true
    minutes: 30
    seeds: 1
    published: 98.451 90.21 - 99.93 98.8 94.78
  - name: ERNIE 2.0
    overrides: [model=ernie]
    gpu: true
    minutes: 30
    seeds: 1
    published: 98.041 88.97 - 99.97 98.8 93.36
  - name: ERNIE 2.0 (optimized)
    overrides: [model=ernie-optimized]
    gpu: true
    minutes: 75
    seeds: 1
    published: 98.171 89.53 - 99.97 99 94.07
  - name: DistilBERT
    overrides: [model=transformer, encoder=distilbert, train.warmup=0]
    gpu: true
    minutes: 10
    seeds: 1
    published: 97.981 85.31 - 99.96 99 90.49
  - name: ALBERTv2
    overrides: [model=transformer, encoder=albert, train.lr=1e-5]
    gpu: true
    minutes: 20
    seeds: 1
    published: 97.62 86.02 - 99.97 98.6 91.54
  - name: WideMLP
    overrides: [model=widemlp]
    published: 96.98 76.48 - 99.86 97 82.26
  - name: fastText
    overrides: [model=fasttext]
    published: 96.13 75.14 - - - -
  - name: DADGNN
    overrides: [model=dadgnn]
    published: 98.15 78.64 - - 97.99 84.32
  - name: HyperGAT
    overrides: [model=hypergat]
    published: 97.97 78.32 - - - -
  - name: HGAT
    overrides: [model=hgat]
    published: 62.75 61.72 63.21 - - -
  - name: InducT-GCN
    overrides: [model=induct-gcn]
    published: 96.67 75.25 66.68 88.53 92.42 79.98
  - name: LSTM (BERT)
    overrides: [model=lstm]
    published: 94.28 75.10 - 99.83 97 81.38
  - name: Bi-LSTM (BERT)
    overrides: [model=bilstm]
    published: 95.52 75.30 - 99.76 97.2 80.83
  - name: LSTM (GloVe)
    overrides: [model=lstm, pretrained=true, vectors=glove]
    published: 96.34 74.99 25.52 95.23 97.4 79.95
  - name: Bi-LSTM (GloVe)
    overrides: [model=bilstm, pretrained=true, vectors=glove]
    published: 96.84 75.32 - 95.53 97.2 80.17
  - name: SHINE
    overrides: [model=shine, vectors=spacy, split=few-shot]
    published: 86.48 63.21 62.50 71.49 79.90 62.56
  - name: STGCN
    overrides: [model=stgcn]
    published: 97.2 78.2 34.74 - - -
  - name: STGCN+BiLSTM
    overrides: [model=stgcn-bilstm]
    minutes: 3
    published: "- 78.5 - - - -"
  - name: STGCN (BERT, BiLSTM)
    overrides: [model=stgcn-bert-bilstm]
    gpu: true
    starts_from: BERT
    minutes: 5
    seeds: 1
    published: 98.5 82.5 - - - -
  - name: TextGCN
    overrides: [model=textgcn]
    published: 97.07 76.74 54.28 - - -
  - name: BertGCN
    overrides: [model=bertgcn]
    gpu: true
    starts_from: BERT
    minutes: 5
    seeds: 1
    published: 98.1 86.0 - - - -
  - name: RoBERTaGCN
    overrides: [model=robertagcn]
    gpu: true
    starts_from: RoBERTa
    minutes: 5
    seeds: 1
    published: 98.2 89.7 - - - -
  - name: TextGCN-BERT-serial-SB
    overrides: [model=textgcn-bert-serial]
    gpu: true
    minutes: 25
    seeds: 1
    published: 97.78 86.69 - - - -
  - name: TextGCN-CNN-serial-SB
    overrides: [model=textgcn-cnn-serial]
    minutes: 4
    published: 98.53 87.59 - - - -
notes:
  - The encoders are fine-tuned with fixed embeddings for 3 epochs (2 on MR and SST-2), where the
    published rows took 10. Only the ERNIE rows keep their published settings.
  - DeBERTa and ERNIE could not be fetched for the recorded runs. Their code path is tested on tiny
    random models of the same architectures.
  - The rows from SHINE on are transductive, so they see the test texts in training.
  - The leaky forms give the label away. Each TREC question starts with its fine label, and each
    tweet keeps the emoticon that labelled it. The paper's figure is shown beside both forms.
  - TagMyNews and Twitter have the splits of our copies, which are not the paper's.
  - The paper's LSTM (BERT) rows use only BERT's word pieces. Ours learn embeddings of whole words.
    The GloVe rows take their vectors from --vectors FILE.
  - HGAT runs without its entity nodes. The paper's HGAT row is quoted as printed, though it holds
    few-label results for MR, TagMyNews and Twitter, each one column too far left.
  - In Twitter's standard split, 8% of the test texts repeat a training text.
  - SHINE trains on 20 texts a class and tests on the rest, as its authors' code does. Its epoch is
    chosen on 20 more, where that code takes the best on the test texts. It runs without the
    view of NELL's entities.
  - BertGCN and RoBERTaGCN train their GCN on the fine-tuned encoder's fixed output (joint=false).
  - The two serial rows are reconstructions from an abstract.
  - The LSTMs recur across a text's words, where the published code averages them. Ours drop the
    stop words, except on the clean TREC.
  - DADGNN's published vectors are GloVe's. On MR, spaCy's validate about 2 points higher than
    the default ones, which this row keeps to.
