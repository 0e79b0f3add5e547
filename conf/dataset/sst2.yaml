name: sst2
task: stc
about: 9,613 film-review sentences by sentiment (Socher et al. 2013)
reader: short_texts:read_label_tab_text
options: {names: [negative, positive]}
settings:
  split: standard
files:
  train:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/sst2/sst2-train.txt
    sha256: 135665cc88c5165ea6ea6645282ecd7b0ce7eaa6225951b0269daabaeed36b4f
  validation:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/sst2/sst2-dev.txt
    sha256: 86f3bdbe95b40558c0dadb9e0bec5c1913866a3b7a321e82cf1e35058ad7382b
  test:
    url: https://raw.githubusercontent.com/FKarl/short-text-classification/2a7caec275d6a0043247881406153b87d17f4d14/data/sst2/sst2-test.txt
    sha256: cf1f27d8bbc618839fb0bf75195ecc983b7d8a61336f587d6f6e31a883a769dc
