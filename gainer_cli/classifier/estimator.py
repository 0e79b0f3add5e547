"""The Python API for texts and embeddings, as a scikit-learn estimator."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from gainer_cli.classifier import suggesting
from gainer_cli.classifier.embedding_scorer import Embeddings
from gainer_cli.classifier.fitting import DEFAULT_MODEL
from gainer_cli.classifier.python.answers import by_position, value_of
from gainer_cli.classifier.python.base import Estimator, require_count
from gainer_cli.classifier.python.columns import (
    Shape,
    label_names,
    numbers_in,
    texts_of,
    without_features,
)
from gainer_cli.classifier.python.table import Classes, TrainingTable
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.config.overrides import parse
from gainer_cli.datasets.embeddings import stand_in_texts
from gainer_cli.datasets.tables.table import PICKED
from gainer_cli.errors import InputError
from gainer_cli.runtime.columns import DescribedTexts


class GainerClassifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Classifies texts or embeddings. `fit` is `gainer fit`, and `save` writes the same folder.

    Parameters
    ----------
    model : a name from `gainer list models`
    preset : a name from `gainer list presets`
    encoder : "none", a sentence-transformers model or a folder; None is the model's default
    seed : draws the splits and the initial weights
    overrides : further settings, such as ["tau=0.05", "train.epochs=50"]
    outputs : a folder in which to keep and reuse the stages' artifacts; None keeps none
    classes : names, each perhaps as "name: description", a dictionary of descriptions, or a file
    class_weight : "balanced", or a dictionary from labels to weights
    features : the columns of a DataFrame X that hold numbers or categories, and not texts
    exact_labels : keep apart labels that differ only in case, spacing or Unicode form

    Attributes
    ----------
    classes_ : the labels, sorted, in the order of `predict_proba`'s columns
    validation_ : scores on rows that were held back, or None if there were too few
    held_back_ : those rows by position, each with its `label`, `predicted` and `confidence`
    held_back_proba_ : their probabilities
    overview_ : after a fit without labels, each class's share and typical texts
    feature_names_in_ : the columns of X, if it was a table
    """

    def __init__(
        self,
        model: str = "gainer-plus",
        *,
        preset: str | None = None,
        encoder: str | None = None,
        seed: int = 0,
        overrides: Sequence[str] = (),
        outputs: str | Path | None = None,
        classes: Classes | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        features: Sequence[str] = (),
        exact_labels: bool = False,
    ) -> None:
        self.model = model
        self.preset = preset
        self.encoder = encoder
        self.seed = seed
        self.overrides = overrides
        self.outputs = outputs
        self.classes = classes
        self.class_weight = class_weight
        self.features = features
        self.exact_labels = exact_labels

    def fit(
        self,
        X: Iterable[Any],
        y: Iterable[Any] | None = None,
        sample_weight: Iterable[float] | None = None,
        groups: Iterable[Any] | None = None,
        picked: Iterable[str | None] | None = None,
    ) -> Self:
        """X is a column of texts, or several, or a matrix with an embedding in each row.

        A label that is None, NaN or empty is no label.
        For several labels a text, y holds lists, where [] is no tag, or is a matrix of 0 and 1.
        Rows that share a value of `groups` stay on one side of every split.
        `picked` says for each row how `suggest` picked it, if it did. The classifier remembers its
        own suggestions, so it is needed only for those of another.
        """
        table = self._table(X, y, sample_weight, groups)
        if picked is None and (own := getattr(self, "_picks", None)):
            picked = list(map(own.get, table.fingerprints()))
        self._fit(table if picked is None else table.marked(picked))
        self._shape: Shape | None = Shape.of(X)
        return self

    def suggest(
        self, X: Iterable[Any], y: Iterable[Any] | None = None, n: int = 20, random: bool = False
    ) -> pd.DataFrame:
        """The n unlabelled rows most worth labelling, by position, each with a `suggested` label.

        `random` picks at random, for a fair test. It needs no `fit`, and changes no fitted model.
        """
        table = self._table(X, y, picking=True)
        with self._working_on(table) as (settings, workspace, _):
            picked = suggesting.pick(settings, workspace, require_count(n) or 0, random)[1]
        guesses = [each if table.tagged else [each] * bool(each) for each in picked.guesses]
        texts = [table.columns["text"][row] for row in picked.rows]
        columns: dict[str, Any] = {"text": texts} if table.matrix is None else {}
        columns["suggested"] = [value_of(each, table) for each in guesses]
        columns[PICKED], prints = list(map(str, picked.picks)), table.fingerprints()
        new = zip((prints[row] for row in picked.rows), columns[PICKED], strict=True)
        self._picks: dict[int, str] = getattr(self, "_picks", {}) | dict(new)
        return by_position(picked.rows, columns)

    def audit(
        self,
        X: Iterable[Any],
        y: Iterable[Any],
        n: int | None = None,
        groups: Iterable[Any] | None = None,
    ) -> pd.DataFrame:
        """The rows whose label is probably wrong, or the n most doubtful, by position.

        Each has its `label`, a `suggested` one, the `doubt`, and the positions of the `nearest`
        labelled rows. `attrs` has the counts, `conflicts` and `mixed_classes`. It needs no `fit`.
        """
        table = self._table(X, y, groups=groups)
        frame = self._audit(table, n)
        if table.matrix is None:
            frame.insert(0, "text", [table.columns["text"][row] for row in frame.index])
        return frame

    def score(
        self, X: Iterable[Any], y: Iterable[Any], sample_weight: Iterable[float] | None = None
    ) -> float:
        """Accuracy on the rows that have a label. With tags, all of a row's must be right."""
        return self._accuracy(self._rows(X), y, sample_weight)

    def predict_proba(self, X: Iterable[Any]) -> np.ndarray:
        return self._answerer().predict_proba(self._rows(X))

    def predict(self, X: Iterable[Any], **request: Any) -> np.ndarray:
        """Each row's label. It is None for an empty text, and where an option withholds it."""
        return self._answerer().predict(self._rows(X), **request)

    def answer(self, X: Iterable[Any], **request: Any) -> list[dict[str, Any]]:
        """For each row, what `gainer predict` adds to it. Takes that command's options."""
        return self._answerer().answer(self._rows(X), **request)

    def explain(self, X: Iterable[Any], **request: Any) -> list[dict[str, Any]]:
        """As `answer`, with `explanation`, `radius` and the nearest training rows as `neighbours`.

        Each of those has its `position` in the X of `fit`, `label`, `similarity` and `text`.
        """
        return self._answerer().explain(self._rows(X), **request)

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Open a folder that `save` or `gainer fit` wrote."""
        saved = SavedModel.open(Path(folder))
        if saved.on_nodes:
            raise InputError(
                f"{folder} classifies the nodes of a graph. Use GainerNodeClassifier.load, or "
                "`gainer predict`."
            )
        descriptions, counts = saved.remembered.descriptions, saved.about.counts or ()
        if descriptions is None and 0 in counts and not saved.about.columns.more_labels:
            descriptions = [""] * len(counts)
        labels = saved.answering.values or saved.classes
        classes = descriptions and dict(zip(labels, descriptions, strict=True))
        loaded = cls(
            **cls._parameters_of(saved), classes=classes, features=saved.about.columns.features
        )
        loaded._shape = None
        return loaded._adopt(saved, {})

    @property
    def feature_names_in_(self) -> np.ndarray:
        if not (self._shape and self._shape.names):
            raise AttributeError("X had no column names.")
        return np.array(self._shape.names, object)

    def _table(
        self, X: Any, y: Any, weights: Any = None, groups: Any = None, picking: bool = False
    ) -> TrainingTable:
        X, features = without_features(X, self.features)
        matrix = numbers_in(X)
        if matrix is not None and self.classes is not None:
            raise InputError(
                "X holds embeddings, so there is no encoder to read the classes' names. Leave "
                "`classes` out, or pass texts."
            )
        texts = texts_of(X) if matrix is None else stand_in_texts(matrix)
        table = TrainingTable.of(texts, y, self.classes, picking)
        table = replace(table, exact_labels=self.exact_labels)
        if not picking:
            table = table.weighted(weights, self.class_weight)
        return replace(table.with_features(features or {}).grouped(groups), matrix=matrix)

    def _settings(self, table: TrainingTable) -> list[str]:
        settings = super()._settings(table)
        if table.matrix is None:
            return settings
        usual = {"model": DEFAULT_MODEL, "preset": "default", "task": "stc", "encoder": "none"}
        for key, value in parse(settings).items():
            if usual.get(key, value) != value or key.startswith("tuning."):
                raise InputError(
                    f"X holds embeddings, and {key}={value} needs texts. Leave it out, or pass "
                    "texts."
                )
        return [*settings, "encoder=none"]

    def _rows(self, X: Any) -> Any:
        check_is_fitted(self)
        if self._shape and (self._shape.names or not self._saved.on_embeddings):
            self._shape.check(X)
        X, features = without_features(X, self._saved.about.columns.features)
        cells = [label_names(column) for column in (features or {}).values()]
        if not self._saved.on_embeddings:
            return DescribedTexts(texts_of(X), cells) if cells else texts_of(X)
        if (matrix := numbers_in(X)) is None:
            raise InputError("This classifier was fitted on embeddings. Pass a matrix of them.")
        return Embeddings(matrix, cells)

    def __getstate__(self) -> dict[str, Any]:
        shape = getattr(self, "_shape", None)
        return super().__getstate__() | {
            "shape": shape and astuple(shape),
            "picks": getattr(self, "_picks", {}),
        }

    def __setstate__(self, state: dict[str, Any]) -> None:
        super().__setstate__(state)
        if state.get("picks"):
            self._picks = state["picks"]
        if state["files"]:
            self._shape = Shape(*state["shape"]) if state.get("shape") else None

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.target_tags.required = self.classes is None
        return tags
