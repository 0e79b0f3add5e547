name: cohesentia
task: coherence
about: 483 machine-written stories that people rated from 1 to 5 (Maimon and Tsarfaty 2023)
reader: coherence:read_cohesentia
settings:
  split: kfold
files:
  train:
    url: https://raw.githubusercontent.com/AviyaMn/CoheSentia/891891af4d38518df2f305fa20a12bc9e63fd2e3/data/TrainData.json
    sha256: 1e7a6041e8e9237ce2ad327fd828d0fe565c074d11aff6a9fde3ed71d1b0c4aa
  test:
    url: https://raw.githubusercontent.com/AviyaMn/CoheSentia/891891af4d38518df2f305fa20a12bc9e63fd2e3/data/TestData.json
    sha256: 691b3b519c82cbe53fd8cae85cd67736535e31309a3afa2634b44c09a73a2331
