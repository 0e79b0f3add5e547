name: xlnet/xlnet-base-cased
pooling: mean  # XLNet has no class token at the start
max_tokens: 512
