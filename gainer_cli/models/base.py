"""The interface that every model has, whether it is an SVM or a network."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from scipy import sparse

from gainer_cli.config.schema import RunConfig
from gainer_cli.models.learnt import read_learnt, write_learnt
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.scores import Scores
from gainer_cli.runtime.tokens import Tokens

if TYPE_CHECKING:
    from gainer_cli.models.parts import Parts
    from gainer_cli.runtime.classifier import RuntimeScorer

# What a model chose on validation data, such as its number of epochs. A run's JSON holds them.
Choices = Mapping[str, Any]


@dataclass(frozen=True)
class Setup:
    """`parts` are what the earlier stages built for this model: its graph, radii and so on."""

    config: RunConfig
    classes: int
    parts: "Parts"


@dataclass(frozen=True)
class Items:
    """Texts, documents or nodes to classify, in the forms that the model declared it needs.

    `rows` are their places in the data set, which for nodes are their places in the graph.
    """

    rows: np.ndarray
    texts: list[str] = field(default_factory=list)
    _tokens: Tokens | None = None
    encodings: np.ndarray | None = None
    patterns: sparse.csr_array | None = None

    def __len__(self) -> int:
        return len(self.rows)

    @property
    def tokens(self) -> Tokens:
        if self._tokens is None:
            raise LookupError("the model's config file must declare `needs: {tokens: true}`")
        return self._tokens

    def take(self, places: np.ndarray) -> "Items":
        return Items(
            self.rows[places],
            [self.texts[i] for i in places] if self.texts else [],
            None if self._tokens is None else self._tokens.take(places),
            None if self.encodings is None else self.encodings[places],
            None if self.patterns is None else self.patterns[places],
        )


@dataclass(frozen=True)
class Levels:
    """For each level above the deepest, the node of each class and of each unlabelled item.

    An item that is not labelled down to that level has −1.
    """

    of_classes: np.ndarray
    of_unlabelled: np.ndarray


@dataclass(frozen=True)
class TrainingData:
    """With no validation items, a model keeps to `choices`: what an earlier run's `fit` chose."""

    train: Items
    labels: np.ndarray
    validation: Items
    validation_labels: np.ndarray
    unlabelled: Items
    choices: Choices = field(default_factory=dict)
    checkpoint: Path | None = None
    weights: np.ndarray | None = None
    validation_weights: np.ndarray | None = None
    levels: Levels | None = None


@dataclass(frozen=True)
class Fitted:
    """What was chosen on validation data, and the learning curve if there is one."""

    choices: Choices
    curve: list[dict[str, float]] = field(default_factory=list)


class Model(ABC):
    """A model's settings are the keyword-only arguments of its constructor.

    What it learns goes into attributes declared as `name: Learnt[Type]`, which are saved.
    """

    takes_weights = False
    # A model that draws from no shared random generator may train while another thread does.
    is_thread_safe = False
    # On a public data set, a model is scored on its own output for every text, as papers score
    # theirs. One that is scored as shipped gives the class prior for a text it does not recognise.
    is_scored_as_shipped = False

    def __init__(self, setup: Setup) -> None:
        self.setup = setup

    @abstractmethod
    def fit(self, data: TrainingData) -> Fitted: ...

    @abstractmethod
    def predict(self, items: Items) -> np.ndarray:
        """Return scores on the scale of logits, shaped [items, classes]."""

    def save(self, bundle: Bundle) -> None:
        write_learnt(self, bundle)

    def load(self, bundle: Bundle) -> None:
        read_learnt(self, bundle)

    def recognises(self, items: Items) -> np.ndarray:
        """Whether each text holds anything that the model can go by."""
        return np.array([bool(text.strip()) for text in items.texts], dtype=bool)

    def radii(self, items: Items) -> np.ndarray | None:
        """Return the radius behind each prediction, or None if the model has none."""
        return None

    def reasons(self, items: Items) -> list[str] | None:
        """Return a few words on what lies behind each prediction, if the model can say."""
        return None

    def score(self, items: Items, explain: bool = False) -> Scores:
        """Return the scores from which a `Predictor` makes its answers."""
        more = (self.reasons(items), self.radii(items)) if explain else (None, None)
        return Scores(self.predict(items), self.recognises(items), *more)

    def standalone(self) -> "RuntimeScorer | None":
        """Return the trained model as the runtime runs it, or None if it needs torch."""
        return None
