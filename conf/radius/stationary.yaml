# The first hop at which a node is within tau of the over-smoothed limit.
name: stationary
