"""Classify short texts and documents with graphs."""

__version__ = "0.1.0"
