name: sentence-transformers/all-MiniLM-L6-v2
revision: 1110a243fdf4706b3f48f1d95db1a4f5529b4d41
pooling: own      # the model's own, or the mean or first of its token states
max_tokens: null  # null is the model's own length, up to 256
prompt: null      # put before each text; null is the model's default, and "query: " for E5
precision: auto   # bfloat16 on Linux processors that have it, else float32
