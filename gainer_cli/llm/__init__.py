"""Asks a language model, at an address that the user has typed, about texts."""
