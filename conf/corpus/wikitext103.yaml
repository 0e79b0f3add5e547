# A copy in text form under the data folder is read in place of the download, which has 314 MB.
name: wikitext103
min_count: 10
lead_sections: true
file:
  path: wikitext-103-raw/wiki.train.raw
  optional: true
shards:
  - url: https://huggingface.co/datasets/Salesforce/wikitext/resolve/b08601e04326c79dfdd32d625aee71d232d685c3/wikitext-103-raw-v1/train-00000-of-00002.parquet
  - url: https://huggingface.co/datasets/Salesforce/wikitext/resolve/b08601e04326c79dfdd32d625aee71d232d685c3/wikitext-103-raw-v1/train-00001-of-00002.parquet
