# A few labels drawn from the published training rows, and none to validate on.
name: k-shot
shots: 1         # labels a class
pool: 1.0        # the share of the other training texts that is unlabelled data
picks: by-class  # or as many rows at random, or suggested: by `gainer suggest`, in rounds
round_shots: 1   # with suggested: the labels a class that each round adds
