name: sentence-transformers/all-mpnet-base-v2
