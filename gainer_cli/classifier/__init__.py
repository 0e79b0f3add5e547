"""The two scikit-learn estimators. Users' pickles name their modules, so those must not move."""
