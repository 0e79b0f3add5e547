"""One file a model, and the registry that finds them."""
