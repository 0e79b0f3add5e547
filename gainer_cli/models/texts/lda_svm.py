from functools import cached_property

import numpy as np

from gainer_cli.config.schema import Count, Grid
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.linear import LinearClassifier, fit_best
from gainer_cli.models.texts.word_counts import training_counts
from gainer_cli.runtime.tokens import Vocabulary
from gainer_cli.text.topics import Topics


class LdaSVM(Model):
    """A linear SVM on each text's mixture of LDA topics, with C chosen on validation data.

    The topics are fitted to the labelled training texts and to any unlabelled ones.
    """

    words: Learnt[list[str]]
    topics: Learnt[np.ndarray]
    svm: Learnt[LinearClassifier]
    takes_weights = True

    def __init__(self, setup: Setup, *, topics: Count, c: Grid) -> None:
        super().__init__(setup)
        self.topic_count, self.grid = topics, c

    @cached_property
    def vocabulary(self) -> Vocabulary:
        return Vocabulary(self.words)

    def fit(self, data: TrainingData) -> Fitted:
        vocabulary, counts = training_counts(data)
        topics = Topics.of(counts, self.topic_count, self.setup.config.seed)
        self.words, self.topics = vocabulary.words, topics.weights
        x, validation_x = self._mixtures(data.train), self._mixtures(data.validation)
        self.svm, c = fit_best(x, validation_x, data, self.setup.classes, "hinge", self.grid)
        return Fitted({"c": c})

    def predict(self, items: Items) -> np.ndarray:
        return self.svm(self._mixtures(items))

    def recognises(self, items: Items) -> np.ndarray:
        return items.tokens.within(self.vocabulary).lengths > 0

    def _mixtures(self, items: Items) -> np.ndarray:
        return Topics(self.topics).mixtures(items.tokens.within(self.vocabulary).counts())
