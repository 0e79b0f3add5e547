name: distilbert/distilbert-base-uncased
revision: 12040accade4e8a0f71eabdb258fecc2e7e948be
pooling: first
