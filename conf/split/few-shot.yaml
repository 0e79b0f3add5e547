name: few-shot
shots: 20             # training rows a class
validation_shots: 20
pool: 0.0             # the share of the other rows that is unlabelled data; the rest is the test set
