name: distilbert/distilbert-base-uncased
pooling: first
