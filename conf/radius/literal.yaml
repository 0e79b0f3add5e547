# GAINER's Equation 4 from the first hop on: within tau of the node's own features.
name: literal
