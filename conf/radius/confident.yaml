# The first hop, from 0, at which a pilot classifier's doubt is within tau.
name: confident
