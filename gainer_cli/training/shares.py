"""Estimates the classes' true shares among unlabelled rows, from calibrated probabilities.

Counting predictions pulls the shares toward those of training, since a model leans on its prior
wherever it is unsure. EM finds the prior under which the rows are likeliest (Saerens et al. 2002).
"""

import numpy as np

MOST_STEPS, TOLERANCE = 500, 1e-5
# So many made-up rows hold an estimate near what training gave, where the real ones are few.
PRIOR_ROWS, PRIOR_ROWS_OF_A_CLASS = 5, 3
TINY = 1e-9


def matching_factors(probabilities: np.ndarray, counts: np.ndarray) -> np.ndarray:
    """Return a factor for each class, under which the probabilities add up to about `counts`."""
    expected = probabilities.sum(axis=0) + TINY
    wanted = expected * (counts + PRIOR_ROWS_OF_A_CLASS) / (expected + PRIOR_ROWS_OF_A_CLASS)
    wanted, factors = wanted * len(probabilities) / wanted.sum(), np.ones(len(counts))
    for _ in range(MOST_STEPS):
        found = _posterior_counts(probabilities, factors) + TINY
        if abs(found - wanted).max() < TOLERANCE * len(probabilities):
            break
        factors *= wanted / found
    return factors


def estimated_shares(probabilities: np.ndarray, prior: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return each class's share, and how well a row tells it apart, from 0 to 1.

    The probabilities are those under `prior`. A row with a reliability of 1 is as good as labelled.
    """
    shares = prior = prior.clip(min=TINY)
    for _ in range(MOST_STEPS):
        counts = _posterior_counts(probabilities, shares / prior) + PRIOR_ROWS * prior
        earlier, shares = shares, counts / counts.sum()
        if abs(shares - earlier).max() < TOLERANCE:
            break
    posterior = probabilities * (shares / prior)
    posterior /= posterior.sum(axis=1, keepdims=True)
    mean = posterior.mean(axis=0).clip(TINY, 1 - TINY)
    return shares, (posterior.var(axis=0) / mean / (1 - mean)).clip(0.01, 1)


def _posterior_counts(probabilities: np.ndarray, factors: np.ndarray) -> np.ndarray:
    return factors * ((1 / (probabilities @ factors)) @ probabilities)
