"""Runs a saved model on files, streams, HTTP requests and Python's values."""
