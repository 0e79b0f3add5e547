# The word vectors of a spaCy model or folder. Join sources with +, as in vectors=spacy+encoder.
name: spacy
spacy_model: en_core_web_lg
