# The first hop at which a pilot classifier's prediction changes by at most tau.
name: stable
