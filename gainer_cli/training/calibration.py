"""Temperature scaling, which makes a confidence of 0.8 come true about 80% of the time,
and the thresholds of tags."""

import numpy as np
from scipy.optimize import minimize, minimize_scalar
from scipy.special import expit, log_softmax

from gainer_cli.runtime.answering import OtherClass
from gainer_cli.runtime.scores import Scores
from gainer_cli.runtime.trust import signals_of

LOG_TEMPERATURE_RANGE = (-6.0, 6.0)
PULL_TO_COMMON = 20
LOWER_IF_RARE = 0.4
OTHER_DOUBT, FEWEST_FOR_SIGNALS = 1.5, 20  # the prior's deviation in logits, and a number of rows
MAX_RIVALRY, PULL_TO_NO_RIVALRY = 5, 10


def log_loss(scores: np.ndarray, labels: np.ndarray) -> float:
    """Cross-entropy, with one row's worth of doubt spread over the other classes (as Platt does).

    Without that, a few validation rows that are all right would make every confidence 1.
    """
    log_p = log_softmax(scores.astype(np.float64), axis=1)
    doubt = 1 / (len(labels) + 2)
    right = log_p[np.arange(len(labels)), labels]
    # A class that was never learnt has a very low logit, and doubt spent on it flattens the rest.
    others = log_p[:, np.unique(labels)] if np.ptp(labels) else log_p
    return float(-((1 - doubt) * right + doubt * others.mean(axis=1)).mean())


def fit_temperature(scores: np.ndarray, labels: np.ndarray) -> float:
    best = minimize_scalar(
        lambda log_t: log_loss(scores / np.exp(log_t), labels),
        bounds=LOG_TEMPERATURE_RANGE,
        method="bounded",
        options={"xatol": 1e-3},
    )
    return float(np.exp(best.x))


def fit_other_class(scores: Scores, labels: np.ndarray, other: int) -> tuple[float, OtherClass]:
    """Return the likeliest temperature, and what the logit of "none of these" should gain.

    The gain is linear in the standardised signals, with a normal prior on each weight.
    """
    logits = scores.logits.astype(np.float64)
    if len(labels) < FEWEST_FOR_SIGNALS:
        return fit_temperature(logits, labels) if len(labels) else 1.0, OtherClass(other)
    signals = signals_of(scores).astype(np.float64)
    centre, spread = signals.mean(axis=0), signals.std(axis=0).clip(min=1e-6)
    x = np.column_stack([np.ones(len(labels)), (signals - centre) / spread])

    def cost(point: np.ndarray) -> float:
        scaled = logits / np.exp(point[0])
        scaled[:, other] += x @ point[1:]
        return len(labels) * log_loss(scaled, labels) + point[1:] @ point[1:] / OTHER_DOUBT**2 / 2

    bounds = [LOG_TEMPERATURE_RANGE, *[(None, None)] * x.shape[1]]
    log_t, offset, *slopes = minimize(cost, np.zeros(len(bounds)), bounds=bounds).x
    weights = np.array(slopes) / spread
    return float(np.exp(log_t)), OtherClass(
        other, float(offset - centre @ weights), weights.tolist()
    )


def class_shares(labels: np.ndarray, classes: int) -> list[float]:
    counts = np.bincount(labels, minlength=classes) if len(labels) else np.ones(classes)
    return (counts / counts.sum()).tolist()


def fit_sigmoid(logits: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """Platt's temperature and offset, shared by all tags, with his one row's worth of doubt."""
    x, true = logits.astype(np.float64).ravel(), int(labels.sum())
    wanted = np.where(labels.ravel(), (true + 1) / (true + 2), 1 / (labels.size - true + 2))

    def cost(point: np.ndarray) -> tuple[float, np.ndarray]:
        scaled = x * np.exp(-point[0])
        z, slope = scaled + point[1], expit(scaled + point[1]) - wanted
        return np.sum(np.logaddexp(0, z) - wanted * z), np.array([-slope @ scaled, slope.sum()])

    bounds = [LOG_TEMPERATURE_RANGE, (None, None)]
    best = minimize(cost, np.zeros(2), jac=True, method="L-BFGS-B", bounds=bounds).x
    return float(np.exp(best[0])), float(best[1])


def fit_rivalry(logits: np.ndarray, crowding: np.ndarray, labels: np.ndarray) -> float:
    """The likeliest ρ ≥ 0 in σ(logits − ρ crowding). A few rows leave it near 0."""

    def cost(rivalry: float) -> float:
        z = logits - rivalry * crowding
        return np.sum(np.logaddexp(0, z) - labels * z) + PULL_TO_NO_RIVALRY * rivalry**2 / 2

    return round(float(minimize_scalar(cost, bounds=(0, MAX_RIVALRY), method="bounded").x), 2)


def best_threshold(scores: np.ndarray, labels: np.ndarray) -> tuple[float, float]:
    """The threshold of highest F1, halfway between two scores, and that F1."""
    if not labels.any():
        return 0.0, 0.0
    order = np.argsort(-scores, kind="stable")
    ranked = np.append(scores[order], scores.min() - 1)
    f1 = 2 * labels[order].cumsum() / (np.arange(1, len(order) + 1) + labels.sum())
    best = np.where(ranked[:-1] > ranked[1:], f1, -1).argmax()
    return float(ranked[best : best + 2].mean()), float(f1[best])


def tag_thresholds(logits: np.ndarray, labels: np.ndarray, shares: np.ndarray) -> np.ndarray:
    """Each tag's best, shrunk toward the best common one as if that had 20 of its examples.

    Models are timid about rare tags, so the common threshold falls with the logarithm of a tag's
    share of the training rows.
    """
    rarity = LOWER_IF_RARE * np.log(shares.clip(min=shares[shares > 0].min(initial=1)))
    common = rarity + best_threshold((logits - rarity).ravel(), labels.ravel())[0]
    own = np.array([best_threshold(*pair)[0] for pair in zip(logits.T, labels.T, strict=True)])
    examples = labels.sum(axis=0)
    return (examples * own + PULL_TO_COMMON * common) / (examples + PULL_TO_COMMON)
