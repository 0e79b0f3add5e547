# A preset holds any settings, written as on the command line: `model: ngr`, `train.lr: 0.1`.
# Only what is typed wins over them.
about: Frozen sentence encoders, the graph and the blend; a table answers the easy texts
