name: kfold
folds: 10
fold: null             # one fold, from 0; null runs them all
published_test: false  # fold the published training set only, and test on the published test set
inner_validation: 0.0  # the share of the other folds that validates; 0 takes the next fold
