"""Fit, predict, save and load: the Python API."""
