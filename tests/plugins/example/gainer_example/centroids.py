import numpy as np

from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.learnt import Learnt
from gainer_cli.runtime.ngrams import Ngrams


class Centroids(Model):
    """logits = sharpness · cosine(a text's TF-IDF, the sum of each class's)"""

    ngrams: Learnt[Ngrams]
    centres: Learnt[np.ndarray]

    def __init__(self, setup: Setup, *, sharpness: float, ngrams: dict[str, bool]) -> None:
        super().__init__(setup)
        self.sharpness, self.kinds = sharpness, ngrams

    def fit(self, data: TrainingData) -> Fitted:
        self.ngrams = Ngrams.of(data.train.tokens, **self.kinds)
        sums = self.ngrams.transform(data.train.tokens).T @ np.eye(self.setup.classes)[data.labels]
        self.centres = sums / np.linalg.norm(sums, axis=0).clip(min=1e-9)
        return Fitted(choices={})

    def predict(self, items: Items) -> np.ndarray:
        return self.sharpness * (self.ngrams.transform(items.tokens) @ self.centres)
