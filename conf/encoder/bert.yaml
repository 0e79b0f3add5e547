name: google-bert/bert-base-uncased
pooling: first
