from dataclasses import replace

import numpy as np

from gainer_cli.config.schema import Positive
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.fast.features import Features
from gainer_cli.models.fast.lessons import Lessons
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.margins import fit_margins
from gainer_cli.runtime.scores import Scores
from gainer_cli.runtime.table_scorer import LogitTable, TableScorer


class Student(Model):
    """gainer-fast: a linear SVM on a text's words and word pairs, the words' character n-grams,
    and the encoder's vectors of the words. It learns from the labels and the class names, and from
    gainer-plus's probabilities for the unlabelled texts.

    Each feature is a sum over the text's words and pairs, so the model is a table with a row of
    logits for each, which the runtime's `TableScorer` applies. A word that only the encoder knows
    gets its row from its vector and its spelling.
    """

    scorer: Learnt[TableScorer]
    takes_weights = is_thread_safe = is_scored_as_shipped = True

    def __init__(self, setup: Setup, *, c: Positive, class_names: bool) -> None:
        super().__init__(setup)
        self.c, self.class_names = c, class_names

    def fit(self, data: TrainingData) -> Fitted:
        parts, classes = self.setup.parts, self.setup.classes
        lessons = Lessons.of(data, parts.teaching(), self.class_names)
        features = Features.of(lessons.texts, parts.encoded_words(), classes)
        # Margins lie about −1 to 1. This is near what calibration makes of them, where it can.
        scale = np.float32(1 + np.log(classes))

        def table_of(count: int) -> LogitTable:
            first = replace(features, x=features.x[:count])
            weights, bias = fit_margins(first, lessons.shares[:count], costs[:count])
            return features.table(scale * weights, scale * bias)

        costs, every = self.c * lessons.weights, len(lessons.texts)
        self.scorer = features.scorer(table_of(every), lessons.genuine)
        if lessons.genuine < every:
            self.scorer = replace(self.scorer, genuine=table_of(lessons.genuine))
        return Fitted({})

    def predict(self, items: Items) -> np.ndarray:
        return self.score(items).logits

    def score(self, items: Items, explain: bool = False) -> Scores:
        return self.scorer.score(items.texts)

    def standalone(self) -> TableScorer:
        return self.scorer
