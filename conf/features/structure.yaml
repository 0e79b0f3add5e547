# Each node's place in the graph and its degree, for nodes that have nothing else.
sources: [structure]
