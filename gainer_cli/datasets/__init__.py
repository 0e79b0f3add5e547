"""Data sets: sources, download, readers and splits."""
