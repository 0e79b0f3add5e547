"""The graphs that the tasks build, as SciPy matrices."""
