"""Radius rules, and reading each node out at its own radius."""
