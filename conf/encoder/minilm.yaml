name: sentence-transformers/all-MiniLM-L6-v2
pooling: own      # the model's own, or the mean or first of its token states
max_tokens: 256
precision: auto   # bfloat16 on processors that have it, else float32
