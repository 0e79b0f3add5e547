name: google-bert/bert-base-uncased
revision: 86b5e0934494bd15c9632b12f734a8a67f723594
pooling: first
