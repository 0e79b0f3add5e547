"""Hydra composition and the typed schema."""
