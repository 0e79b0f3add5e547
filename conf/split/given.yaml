# The columns that --split names. Without validation rows, a tenth of the training rows serve.
name: given
validation: 0.1
