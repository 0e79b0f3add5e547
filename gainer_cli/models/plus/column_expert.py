"""The expert on a table's other columns. A hidden layer lets them change what the text means."""

import warnings
from collections.abc import Sequence

import numpy as np

from gainer_cli.runtime.columns import Column, ColumnNetwork, inputs_of
from gainer_cli.threads import one_at_a_time
from gainer_cli.training.targets import target_of

HIDDEN, PENALTY, LEARNING_RATE = 128, 0.05, 0.005
STEPS, FEWEST_EPOCHS, MOST_EPOCHS, BATCH_SIZE = 1500, 5, 300, 128


def fit_network(
    own: np.ndarray,
    columns: list[Column],
    cells: Sequence[Sequence[str]],
    labels: np.ndarray,
    classes: int,
    seed: int,
) -> ColumnNetwork:
    """Each class against the rest, which serves tags and classes alike."""
    from sklearn.neural_network import MLPClassifier

    epochs = int(np.clip(STEPS * BATCH_SIZE / len(labels), FEWEST_EPOCHS, MOST_EPOCHS))
    network = MLPClassifier(
        (HIDDEN,),
        alpha=PENALTY,
        batch_size=min(BATCH_SIZE, len(labels)),
        learning_rate_init=LEARNING_RATE,
        max_iter=epochs,
        random_state=seed,
    )
    wanted = target_of(labels).indicator(labels, classes).toarray().astype(int)
    with one_at_a_time(), warnings.catch_warnings(action="ignore"):
        network.fit(inputs_of(own, columns, cells), wanted)
    (hidden, output), (hidden_bias, bias) = network.coefs_, network.intercepts_
    return ColumnNetwork(columns, hidden, hidden_bias, output, bias)
