name: random
validation: 0.2
test: 0.2
stratified: true
label_share: 1.0  # the share of the training rows that keep their labels
