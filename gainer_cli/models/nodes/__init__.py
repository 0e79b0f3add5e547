"""Networks that map a graph's node features to node outputs, for any graph."""
