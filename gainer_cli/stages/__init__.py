"""The stages that train and score any model, as its config file declares it."""
