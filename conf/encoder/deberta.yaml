name: microsoft/deberta-base
pooling: first
