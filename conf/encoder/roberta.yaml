name: FacebookAI/roberta-base
pooling: first
