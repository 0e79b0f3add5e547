"""What turns a node network into a classifier, for each kind of graph."""
