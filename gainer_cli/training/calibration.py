"""Temperature scaling, which makes a confidence of 0.8 come true about 80% of the time."""

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import log_softmax

LOG_TEMPERATURE_RANGE = (-6.0, 6.0)


def log_loss(scores: np.ndarray, labels: np.ndarray) -> float:
    """Cross-entropy, with one row's worth of doubt spread over the other classes (as Platt does).

    Without that, a few validation rows that are all right would make every confidence 1.
    """
    log_p = log_softmax(scores.astype(np.float64), axis=1)
    doubt = 1 / (len(labels) + 2)
    right = log_p[np.arange(len(labels)), labels]
    return float(-((1 - doubt) * right + doubt * log_p.mean(axis=1)).mean())


def fit_temperature(scores: np.ndarray, labels: np.ndarray) -> float:
    best = minimize_scalar(
        lambda log_t: log_loss(scores / np.exp(log_t), labels),
        bounds=LOG_TEMPERATURE_RANGE,
        method="bounded",
        options={"xatol": 1e-3},
    )
    return float(np.exp(best.x))


def class_shares(labels: np.ndarray, classes: int) -> list[float]:
    counts = np.bincount(labels, minlength=classes) if len(labels) else np.ones(classes)
    return (counts / counts.sum()).tolist()
