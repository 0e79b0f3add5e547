"""Fits a classifier to a data set in memory. `suggest` and `audit` train in the same way."""
