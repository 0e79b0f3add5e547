name: pubmed-tape
task: tag
about: PubMed with an LLM's predictions, split 60/20/20 (He et al. 2023)
reader: tape:read_pubmed
how_to_get: >-
  Unpack the texts (https://drive.google.com/file/d/1sYZX-jP6H8OkopVa9cp8-KXdEti5ki_W) to
  tape/PubMed_orig/ and the explanations
  (https://drive.google.com/file/d/166waPAjUwu7EWEvMJ0heflfp0-4EvrZS) to
  tape/gpt_responses/pubmed/ in the data folder.
options: {ranks: 3}
settings:
  split: standard
  features: tape
files:
  labels:
    url: https://raw.githubusercontent.com/cszhangzhen/ANRL/c24bf13ca864750160a3f10fe2ab419538db4b30/graph/pubmed.label
    sha256: 33493be0829f44df50e3d495be7ba0c34034194e3e552f6b552bfeef751d223e
  edges:
    url: https://raw.githubusercontent.com/cszhangzhen/ANRL/c24bf13ca864750160a3f10fe2ab419538db4b30/graph/pubmed.edgelist
    sha256: 44fc8a4bcd113e109389c761982fd1b12ed521c98ca92a40e0a889ff8b6febae
  predictions:
    url: https://raw.githubusercontent.com/XiaoxinHe/TAPE/26f1e43b6aa9de39a8f68ab79d1f2b607d8baf01/gpt_preds/pubmed.csv
    sha256: 0e400f8eab60bc557dc0851c17491ea215de5b773fde3cd43131c48bc453e46a
  allx:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.pubmed.allx
    sha256: 508e538e2abdccdd54c4d3e9f49d638b4af7107d85845f66ddea5a5152658b7e
  tx:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.pubmed.tx
    sha256: 4eb5f5d0f30f26497eb0ac6ac9719d09c67e284f1ed0385c93f3ef27a671da3d
  test_index:
    url: https://raw.githubusercontent.com/kimiyoung/planetoid/af6abf468a772cc055bec88c52e4d6f51b7c37e3/data/ind.pubmed.test.index
    sha256: b101d421688bbaecbd82e8a18f1e282378d6830f3a37666f28ebc47f844341b5
  planetoid_rows: {path: tape/pubmed_linqs_to_planetoid.tsv, optional: true}
  texts: {path: tape/PubMed_orig/pubmed.json, optional: true}
  explanations: {path: tape/gpt_responses/pubmed, optional: true}
