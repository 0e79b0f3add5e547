import numpy as np

from gainer_cli.config.schema import Grid
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.linear import LinearClassifier, fit_best


class EncoderLogReg(Model):
    """Logistic regression on a frozen encoder's vectors, with C chosen from `c` on validation."""

    linear: Learnt[LinearClassifier]
    takes_weights = True

    def __init__(self, setup: Setup, *, c: Grid) -> None:
        super().__init__(setup)
        self.grid = c

    def fit(self, data: TrainingData) -> Fitted:
        x, validation_x = np.asarray(data.train.encodings), np.asarray(data.validation.encodings)
        self.linear, c = fit_best(x, validation_x, data, self.setup.classes, "logistic", self.grid)
        return Fitted({"c": c})

    def predict(self, items: Items) -> np.ndarray:
        return self.linear(np.asarray(items.encodings))
