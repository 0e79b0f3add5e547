name: cora-tape
task: tag
about: Cora with an LLM's predictions, split 60/20/20 (He et al. 2023)
reader: tape:read_cora
how_to_get: >-
  Unpack the texts (https://drive.google.com/file/d/1hxE0OPR7VLEHesr48WisynuoNMhXJbpl) to
  tape/cora_orig/ and the explanations
  (https://drive.google.com/file/d/1tSepgcztiNNth4kkSR-jyGkNnN7QDYax) to
  tape/gpt_responses/cora/ in the data folder.
options: {ranks: 5}
settings:
  split: standard
  features: tape
files:
  content:
    url: https://raw.githubusercontent.com/tkipf/pygcn/1600b5b748b3976413d1e307540ccc62605b4d6d/data/cora/cora.content
    sha256: b8ebed0fd45e53995abafd1b70cf6a9fcc8f86abc5826d69b97fe6ca46e9c8ee
  cites:
    url: https://raw.githubusercontent.com/tkipf/pygcn/1600b5b748b3976413d1e307540ccc62605b4d6d/data/cora/cora.cites
    sha256: ec1a372391b7f0f60a6aff0084e8abd8f19f0faa7e1f2441a41c492042d5945e
  predictions:
    url: https://raw.githubusercontent.com/XiaoxinHe/TAPE/26f1e43b6aa9de39a8f68ab79d1f2b607d8baf01/gpt_preds/cora.csv
    sha256: 25e630adc28842ba0e063aedd5aa9de85ac93e4ed748515cfa943c4381054947
  cane_texts:
    url: https://raw.githubusercontent.com/thunlp/CANE/a0e7e7802c3e0f9daf3c230ca6ba91e314f3a749/datasets/cora/data.txt
    sha256: 0b3f7748134974d3d261365f625e532ea889edf27560b28cd24f6d1f9c71fbb9
  cane_rows: {path: tape/cane_cora_to_linqs.tsv, optional: true}
  texts: {path: tape/cora_orig/mccallum/cora, optional: true}
  explanations: {path: tape/gpt_responses/cora, optional: true}
