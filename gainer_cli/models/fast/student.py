import numpy as np

from gainer_cli.config.schema import Positive
from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.fast.lessons import Lessons
from gainer_cli.models.fast.table import fit_table
from gainer_cli.models.learnt import Learnt
from gainer_cli.runtime.scores import Scores
from gainer_cli.runtime.table_scorer import TableScorer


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
        lessons = Lessons.of(data, self.setup.parts.teaching(), self.class_names)
        self.scorer = fit_table(lessons, self.setup.parts.encoded_words(), self.c)
        return Fitted({})

    def predict(self, items: Items) -> np.ndarray:
        return self.score(items).logits

    def score(self, items: Items, explain: bool = False) -> Scores:
        return self.scorer.score(items.texts)

    def standalone(self) -> TableScorer:
        return self.scorer
