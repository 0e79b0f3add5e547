"""gainer-fast: the model of preset=fast, which predicts by table look-up."""
