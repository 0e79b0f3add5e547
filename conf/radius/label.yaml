# The distance to the nearest other training node, plus hops.
name: label
hops: 2
