title: "InducT-GAT Table 6: goods and services"
paper: induct-gat
seeds: 3
overrides: [split=standard]
quick: [train.epochs=3, split.label_share=0.1]
columns:
  - {name: NICE-45, overrides: [dataset=nice45]}
  - {name: NICE-2, overrides: [dataset=nice2]}
  - {name: NICE-45 (2022), overrides: [dataset=nice45-2022], published_as: NICE-45}
  - {name: NICE-2 (2022), overrides: [dataset=nice2-2022], published_as: NICE-2}
  - {name: STOPS-41, overrides: [dataset=stops41]}
  - {name: STOPS-2, overrides: [dataset=stops2]}
rows:
  - name: BERT
    overrides: [model=transformer, encoder=bert]
    gpu: true
    minutes: 12
    seeds: 1
    published: 72.79 99.72 89.4 99.87
  - name: RoBERTa
    overrides: [model=transformer, encoder=roberta, train.lr=2e-5]
    gpu: true
    minutes: 12
    seeds: 1
    published: 66.09 99.76 89.56 99.86
  - name: DeBERTa
    overrides: [model=transformer, encoder=deberta, train.lr=2e-5]
    gpu: true
    minutes: 18
    seeds: 1
    published: 59.42 99.72 89.73 99.85
  - name: ERNIE 2.0
    overrides: [model=ernie]
    gpu: true
    minutes: 18
    seeds: 1
    published: 45.55 99.69 89.39 99.85
  - name: ERNIE 2.0 (optimized)
    overrides: [model=ernie-optimized]
    gpu: true
    minutes: 75
    seeds: 1
    published: 67.65 99.72 89.65 99.88
  - name: DistilBERT
    overrides: [model=transformer, encoder=distilbert, train.warmup=0]
    gpu: true
    minutes: 6
    seeds: 1
    published: 69.28 99.75 89.32 99.85
  - name: ALBERTv2
    overrides: [model=transformer, encoder=albert, train.lr=1e-5]
    gpu: true
    minutes: 12
    seeds: 1
    published: 59.24 99.51 88.58 99.83
  - name: WideMLP
    overrides: [model=widemlp]
    published: 58.99 96.76 88.2 97.05
  - name: DADGNN
    overrides: [model=dadgnn]
    published: 28.51 91.15 26.75 97.48
  - name: InducT-GCN
    overrides: [model=induct-gcn]
    published: 47.31 94.97 86.11 97.71
  - name: LSTM (BERT)
    overrides: [model=lstm]
    published: 47.81 96.63 86.27 96.05
  - name: Bi-LSTM (BERT)
    overrides: [model=bilstm]
    published: 52.39 96.63 85.93 98.54
  - name: LSTM (GloVe)
    overrides: [model=lstm, pretrained=true, vectors=glove]
    published: 52.64 96.17 87.4 99.46
  - name: Bi-LSTM (GloVe)
    overrides: [model=bilstm, pretrained=true, vectors=glove]
    published: 55.35 95.93 87.38 99.43
notes:
  - The encoders are fine-tuned with fixed embeddings for 3 epochs (2 on MR and SST-2), where the
    published rows took 10. Only the ERNIE rows keep their published settings.
  - DeBERTa and ERNIE could not be fetched for the recorded runs. Their code path is tested on tiny
    random models of the same architectures.
  - NICE-45 and NICE-2 are another edition of the Nice list than the paper's, with a split of our
    own. The paper's edition is marked 2022.
  - The paper's LSTM (BERT) rows use only BERT's word pieces. Ours learn embeddings of whole words.
    The GloVe rows take their vectors from --vectors FILE.
