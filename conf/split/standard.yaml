name: standard
validation: 0.1  # the share of the training rows that validate, unless the source names some
