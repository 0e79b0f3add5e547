"""A plugin with two models, a data set, a preset and a config group of its own."""
