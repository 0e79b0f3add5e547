# One radius for every node.
name: fixed
hops: 2
