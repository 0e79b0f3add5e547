"""gainer-plus, this project's own model: a few experts, blended on validation data."""
