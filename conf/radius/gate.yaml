# The hop, from 0, that suits training nodes of like degree, agreement and confidence.
name: gate
penalty: 1.0  # larger gives more nodes the same radius
