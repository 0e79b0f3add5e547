import numpy as np

from gainer_cli.config.schema import Grid
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.linear import LinearClassifier, fit_best
from gainer_cli.runtime.ngrams import Ngrams


class TfidfSVM(Model):
    """A linear SVM on TF-IDF weights, with C chosen from `c` on validation data.

    The features are words, and optionally word pairs and pieces of 2 to 5 characters.
    """

    ngrams: Learnt[Ngrams]
    svm: Learnt[LinearClassifier]
    takes_weights = is_thread_safe = True

    def __init__(self, setup: Setup, *, pairs: bool, pieces: bool, c: Grid) -> None:
        super().__init__(setup)
        self.pairs, self.pieces, self.grid = pairs, pieces, c

    def fit(self, data: TrainingData) -> Fitted:
        self.ngrams = Ngrams.of(data.train.tokens, self.pairs, self.pieces)
        x, validation_x = (self.ngrams.transform(i.tokens) for i in (data.train, data.validation))
        self.svm, c = fit_best(x, validation_x, data, self.setup.classes, "hinge", self.grid)
        return Fitted({"c": c})

    def predict(self, items: Items) -> np.ndarray:
        return self.svm(self.ngrams.transform(items.tokens))

    def recognises(self, items: Items) -> np.ndarray:
        return items.tokens.within(self.ngrams.vocabulary).lengths > 0
