# TAPE's ensemble on its published DeBERTa embeddings (.emb), which fit split=standard only.
sources: [text, explanations, predictions]
published_embeddings: true
