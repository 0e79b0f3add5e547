from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import linalg, sparse

from gainer_cli.models.base import Fitted, Items, Model, TrainingData
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.linear import UNSEEN_CLASS_SCORE, LinearClassifier
from gainer_cli.models.plus.blend import blend_weights, blended
from gainer_cli.models.plus.flow import Flow
from gainer_cli.models.plus.places import learn_places, predict_places
from gainer_cli.models.sentence_items import Documents
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.tfidf import divide_rows

# In the order of the class docstring.
EXPERTS = ("order", "patterns", "content", "grade")
PRIOR, DOUBT = (0.7, 0.3, 0.3, 0.7), 0.7
ORDER_C, PATTERNS_C, CONTENT_C, GRADE_PENALTY = 1.0, 1.0, 1.0, 3.0
LONGEST_QUOTE = 60


@dataclass(frozen=True)
class Experts(Record):
    """In the order of `EXPERTS`. Each one's files begin with its name."""

    each: list[LinearClassifier]

    @classmethod
    def read(cls, bundle: Bundle) -> Self:
        saved = [(bundle.get(f"{name}_weight"), bundle.get(f"{name}_bias")) for name in EXPERTS]
        return cls([LinearClassifier(weight, bias) for weight, bias in saved])

    def write(self, bundle: Bundle) -> None:
        for name, expert in zip(EXPERTS, self.each, strict=True):
            bundle.put(f"{name}_weight", expert.weight)
            bundle.put(f"{name}_bias", expert.bias)


@dataclass(frozen=True)
class Scales(Record):
    """Each block's mean and deviation, which give it unit variance in all, however wide it is."""

    order_scale: np.ndarray
    texture_scale: np.ndarray
    topic_scale: np.ndarray

    @classmethod
    def of(cls, blocks: Sequence[np.ndarray]) -> Self:
        def scale(block: np.ndarray) -> np.ndarray:
            deviation = np.maximum(block.std(axis=0), 1e-3) * np.sqrt(block.shape[1])
            return np.stack([block.mean(axis=0), deviation])

        return cls(*map(scale, blocks))

    def __call__(self, blocks: Sequence[np.ndarray]) -> list[np.ndarray]:
        each = zip(blocks, vars(self).values(), strict=True)
        return [(block - mean) / deviation for block, (mean, deviation) in each]


class DocumentPlus(Model):
    """gainer-plus for coherence. Four linear experts are blended on validation data:

    1. order: whether neighbouring sentences are more alike than distant ones, and whether each
       stands where a sentence of its kind belongs;
    2. StructSim's patterns;
    3. content: the mean of the sentences' vectors, their lengths, and repetition;
    4. grade: the same content on one axis, along which the classes lie as ratings do.

    Each gives only its evidence, so the classes' frequencies count once.
    """

    places: Learnt[np.ndarray]
    scales: Learnt[Scales]
    experts: Learnt[Experts]
    frequency: Learnt[np.ndarray]
    weights: Learnt[list[float]]

    def fit(self, data: TrainingData) -> Fitted:
        flow, classes, labels = (
            Flow(Documents.sentences_of(data.train)),
            self.setup.classes,
            data.labels,
        )
        self.places, places = learn_places(flow, _in_their_own_order(flow, labels))
        blocks = _blocks(flow, places)
        self.scales = Scales.of(blocks)
        order, patterns, content, _ = self._inputs(blocks, data.train)
        experts = (
            LinearClassifier.fit(order, labels, classes, "logistic", ORDER_C),
            LinearClassifier.fit(patterns, labels, classes, "logistic", PATTERNS_C),
            LinearClassifier.fit(content, labels, classes, "logistic", CONTENT_C),
            fit_grade(content, labels, classes),
        )
        counts = np.bincount(labels, minlength=classes)
        frequency = np.log(counts.clip(min=1) / len(labels)) + UNSEEN_CLASS_SCORE * (counts == 0)
        self.frequency = frequency
        self.experts = Experts([replace(each, bias=each.bias - frequency) for each in experts])
        weights = data.choices.get("weights", [1.0, *PRIOR])
        if len(data.validation):
            logits = self._logits(data.validation)
            weights = blend_weights(logits, data.validation_labels, (1.0, *PRIOR), DOUBT)
        self.weights = weights
        return Fitted({"weights": weights})

    def predict(self, items: Items) -> np.ndarray:
        return blended(self._logits(items), self.weights).astype(np.float32)

    def reasons(self, items: Items) -> list[str]:
        """For each document, the two neighbouring sentences that have the least in common."""
        sentences = Documents.sentences_of(items)

        def describe(row: int) -> str:
            if row < 0:
                return "no step: under two sentences"
            number, pair = sentences.place[row] + 1, sentences.texts[row : row + 2]
            return f"weakest step, sentence {number} to {number + 1}: " + " → ".join(
                map(_quote, pair)
            )

        return [describe(row) for row in Flow(sentences).weakest_steps()]

    def _logits(self, items: Items) -> list[np.ndarray]:
        flow = Flow(Documents.sentences_of(items))
        inputs = self._inputs(_blocks(flow, predict_places(flow, self.places)), items)
        evidence = [expert(x) for expert, x in zip(self.experts.each, inputs, strict=True)]
        return [np.broadcast_to(self.frequency, evidence[0].shape), *evidence]

    def _inputs(
        self, blocks: list[np.ndarray], items: Items
    ) -> tuple[np.ndarray, sparse.csr_array, np.ndarray, np.ndarray]:
        """Each expert's."""
        assert items.patterns is not None
        order, texture, topic = self.scales(blocks)
        content = np.hstack([texture, topic])
        return order, divide_rows(items.patterns).sqrt(), content, content


def fit_grade(x: np.ndarray, labels: np.ndarray, classes: int) -> LinearClassifier:
    """Ridge regression on a number for each class, then logistic regression on its result.

    The numbers are those that `x` predicts best, so `low`, `medium` and `high` find their order
    by themselves. Both steps use leave-one-out predictions. `x` is centred.
    """
    one_hot = np.eye(classes)[labels]
    targets = one_hot - one_hot.mean(axis=0)
    solved = np.linalg.solve(x.T @ x + GRADE_PENALTY * np.eye(x.shape[1]), x.T)
    ridge, leverage = solved @ targets, (x * solved.T).sum(axis=1, keepdims=True)
    left_out = (x @ ridge - leverage * targets) / (1 - leverage)
    explained = targets.T @ left_out
    numbers = linalg.eigh(explained + explained.T, np.diag(one_hot.mean(axis=0) + 1e-6))[1][:, -1:]
    grades = left_out @ numbers
    # Where x tells nothing, leaving a row out predicts the opposite of its label, and only there.
    useful = float((targets @ numbers * grades).sum() > 0)
    head = LinearClassifier.fit(useful * grades, labels, classes, "logistic", 1.0)
    return LinearClassifier(ridge @ numbers @ head.weight, head.bias)


def _blocks(flow: Flow, places: np.ndarray) -> list[np.ndarray]:
    """Order, texture and topic."""
    order = np.hstack([flow.nearness(), flow.direction(places)])
    return [order, flow.texture(), flow.over_sentences @ flow.vectors]


def _in_their_own_order(flow: Flow, labels: np.ndarray) -> np.ndarray:
    """The documents of the classes whose neighbouring sentences are alike: not shuffled ones."""
    alike = flow.over_steps @ flow.affinity[flow.steps].sum(axis=1)
    by_class = np.bincount(labels, alike) / np.bincount(labels).clip(min=1)
    return (by_class >= by_class.max() / 2)[labels]


def _quote(sentence: str) -> str:
    line = " ".join(sentence.split())
    return f'"{line}"' if len(line) <= LONGEST_QUOTE else f'"{line[: LONGEST_QUOTE - 1]}…"'
