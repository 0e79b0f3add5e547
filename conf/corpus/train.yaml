# The run's own training and unlabelled texts.
name: train
min_count: 1
