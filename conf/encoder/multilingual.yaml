name: sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2
max_tokens: 128
