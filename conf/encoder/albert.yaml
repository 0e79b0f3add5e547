name: albert/albert-base-v2
pooling: first
