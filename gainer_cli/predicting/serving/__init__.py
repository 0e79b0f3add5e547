"""`serve` puts a saved model behind HTTP."""
