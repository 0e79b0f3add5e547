"""The Python API for texts and embeddings, as a scikit-learn estimator."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import astuple, replace
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from gainer_cli.classifier.life_cycle import Estimator, by_position, require_count
from gainer_cli.config.overrides import parse
from gainer_cli.config.workspace import Endpoint
from gainer_cli.datasets.arrays import Shape, rows_of
from gainer_cli.datasets.copies import fingerprints
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.own_arrays import (
    Classes,
    ClassWeight,
    Targets,
    column_for_each_row,
    split_columns,
    value_of,
)
from gainer_cli.datasets.own_table import OwnTable
from gainer_cli.datasets.source import FittedColumns
from gainer_cli.errors import InputError
from gainer_cli.fitting.config import DEFAULT_MODEL
from gainer_cli.fitting.discovering import discover
from gainer_cli.fitting.labelling import label, teacher_of
from gainer_cli.fitting.suggesting import suggest
from gainer_cli.llm.client import Chat
from gainer_cli.predicting.drift import Watch
from gainer_cli.predicting.scoring import LabelOptions, Tally, score
from gainer_cli.predicting.watching import DriftReport
from gainer_cli.runtime.answering import Answers, Policy, Request
from gainer_cli.runtime.classifier import ROWS_AT_ONCE, Answer
from gainer_cli.runtime.rows import Rows, as_text
from gainer_cli.saved.baseline import WITH_FAMILIARITY
from gainer_cli.saved.model import SavedModel
from gainer_cli.tables.table import LABELLED_BY, PICKED


class GainerClassifier(ClassifierMixin, Estimator):  # type: ignore[misc]
    """Classify texts or embeddings, as a scikit-learn estimator.

    `fit` trains as `gainer fit` does, and `save` writes the same model folder.

    Parameters
    ----------
    model : The model's name, from `gainer list models`.
    preset : A named group of settings, from `gainer list presets`.
    encoder : A sentence-transformers model, a folder, or "none". None uses the model's default.
    seed : The random seed, which determines the splits and the initial weights.
    overrides : Further settings, such as ["tau=0.05", "train.epochs=50"].
    outputs : A folder in which intermediate results are cached. With None, none are kept.
    classes : The class names, which let a model train without labels. Give a list of "name" or
        "name: description", a dictionary from names to descriptions, or the path of a file.
    class_weight : "balanced", or a dictionary from labels to weights.
    features : The columns of a DataFrame X that hold numbers or categories instead of texts.
    exact_labels : If true, labels that differ only in case, spacing or Unicode form stay distinct.
    levels : The separator that splits each label into a path in a hierarchy of classes.
    other : The label that means "none of these".
    precision : The share of its answers that the model should get right. It withholds its least
        confident answers to reach that share.
    reject : The share of genuine texts that the model may leave unanswered in order to reject
        off-topic ones. The model saves `precision` and `reject`, and applies them by default.

    Attributes
    ----------
    classes_ : The sorted labels, in the order of the columns of `predict_proba`.
    validation_ : The scores on the rows that `fit` held back from training, or None if there were
        too few rows.
    held_back_ : A DataFrame of those rows, indexed by their position in X, with the columns
        `label`, `predicted` and `confidence`.
    held_back_proba_ : The class probabilities of those rows.
    overview_ : After a fit without labels, each class's share of the texts and its typical texts.
    feature_names_in_ : The column names of X, if X was a table.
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
        class_weight: ClassWeight = None,
        features: Sequence[str] = (),
        exact_labels: bool = False,
        levels: str | None = None,
        other: Any = None,
        precision: float | None = None,
        reject: float | None = None,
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
        self.levels = levels
        self.other = other
        self.precision = precision
        self.reject = reject

    def fit(
        self,
        X: Iterable[Any],
        y: Iterable[Any] | None = None,
        sample_weight: Iterable[float] | None = None,
        groups: Iterable[Any] | None = None,
        picked: Iterable[str | None] | None = None,
        traffic: Iterable[bool] | None = None,
        labelled_by: Iterable[str | None] | None = None,
        split: Iterable[Any] | None = None,
    ) -> Self:
        """Train on X, which is one or several columns of texts, or a matrix of embeddings.

        A row is unlabelled if its label in y is None, NaN or empty. To give a text several labels
        (tags), let y hold lists, where [] means that no tag applies, or pass a matrix of 0 and 1.

        Each of the other arguments has one value for each row:

        sample_weight : How much the row counts in training.
        groups : Rows that share a value stay on the same side of every split.
        picked : How `suggest` picked the row, if it did. The classifier remembers its own
            suggestions, so pass this only for rows that another classifier suggested.
        traffic : True for the rows that are a random sample of live texts. Only those rows are
            then used for the scores, the calibration and the thresholds.
        labelled_by : The language model that gave the label, or None if a person gave it.
        split : "train", "validation" or "test". Several columns give several splits.
        """
        targets, table = self._labelled(X, y, sample_weight, groups)
        if picked is None and (own := getattr(self, "_picks", None)):
            picked = list(map(own.get, _fingerprints(table)))
        picks = column_for_each_row(picked, "picked", len(targets.labels.rows))
        live = None if traffic is None else np.array(list(traffic))
        if live is not None and (live.dtype != bool or live.shape != (len(targets.labels.rows),)):
            raise InputError("traffic takes True or False for each row of X.")
        models = column_for_each_row(labelled_by, "labelled_by", len(targets.labels.rows))
        table = replace(
            table,
            splits=split_columns(split, len(targets.labels.rows)),
            labelled_by=models,
            picks=picks,
            traffic=live,
            other=as_text(self.other) or None,
        )
        self._fit(targets.dataset(table), self.precision, self.reject)
        self._shape: Shape | None = Shape.of(X)
        return self

    def suggest(
        self, X: Iterable[Any], y: Iterable[Any] | None = None, n: int = 20, random: bool = False
    ) -> pd.DataFrame:
        """Return the n unlabelled rows that are most worth labelling, with a `suggested` label.

        The result is indexed by position in X. With `random`, the rows are picked at random, so
        that they can serve as a fair test. This method needs no earlier `fit`, and does not change
        a fitted model.
        """
        targets, table = self._table(X, y)
        with self._config(dataset := targets.dataset(table)) as config:
            picked = suggest(dataset, config, require_count(n) or 0, random)
        guesses = [
            each if isinstance(each, list) else [each] * bool(each) for each in picked.guesses
        ]
        marks, prints = list(map(str, picked.picks)), _fingerprints(table)
        new = {prints[row]: mark for row, mark in zip(picked.rows, marks, strict=True)}
        self._picks: dict[int, str] = getattr(self, "_picks", {}) | new
        columns = {"suggested": [value_of(each, dataset) for each in guesses], PICKED: marks}
        return _with_texts(by_position(picked.rows, columns), dataset)

    def discover(
        self,
        X: Iterable[Any],
        k: int | None = None,
        *,
        unfamiliar: bool = False,
        llm: str | None = None,
        llm_model: str | None = None,
    ) -> pd.DataFrame:
        """Cluster the texts as `gainer discover` does, and return a table of the classes found.

        `k` is the number of classes, and is chosen from the data if it is None. The result's
        `attrs["rows"]` gives the class of each row of X. With `unfamiliar`, only the texts that
        are unfamiliar to the fitted model are clustered. Otherwise no earlier `fit` is needed.
        """
        if unfamiliar:
            check_is_fitted(self)
        targets, table = self._table(X, None)
        with self._config(dataset := targets.dataset(table), Endpoint.of(llm, llm_model)) as config:
            found = discover(dataset, config, require_count(k), self._saved if unfamiliar else None)
        frame = pd.DataFrame(found.table())
        frame.attrs["rows"] = found.of_rows
        return frame

    def label(
        self, X: Iterable[Any], y: Iterable[Any] | None = None, *, n: int, llm: str, llm_model: str
    ) -> pd.DataFrame:
        """Ask a language model to label n rows, as `gainer label` does, and return those rows.

        `llm` is the server's URL, and `llm_model` is the language model's name. The result is
        indexed by position in X. Pass its columns `labelled_by` and `picked` to `fit` along with
        its `label`. Set the classifier's `outputs` to cache the replies.
        """
        targets, table = self._table(X, y)
        with self._config(dataset := targets.dataset(table), Endpoint.of(llm, llm_model)) as config:
            teacher = teacher_of(Chat(config.workspace), dataset)
            asked = label(dataset, config, require_count(n) or 0, teacher)
        labels = [value_of(filter(None, [name]), dataset) for name in asked.labels]
        columns = {"label": labels, LABELLED_BY: llm_model, PICKED: list(map(str, asked.picks))}
        return _with_texts(by_position(np.array(asked.rows), columns), dataset)

    def audit(
        self,
        X: Iterable[Any],
        y: Iterable[Any],
        n: int | None = None,
        groups: Iterable[Any] | None = None,
    ) -> pd.DataFrame:
        """Return the rows whose label is probably wrong, or the n most doubtful rows.

        The result is indexed by position in X. Each row has its `label`, a `suggested` label, a
        `doubt` score, and the positions of the `nearest` labelled rows. The result's `attrs` holds
        summary counts, `conflicts` and `mixed_classes`. This method needs no earlier `fit`.
        """
        targets, table = self._labelled(X, y, None, groups)
        return _with_texts(self._audit(dataset := targets.dataset(table), n), dataset)

    def score(
        self, X: Iterable[Any], y: Iterable[Any], sample_weight: Iterable[float] | None = None
    ) -> float:
        """Return the accuracy on the labelled rows.

        With several tags for each text, a row counts as correct only if all its tags are right.
        """
        return self._accuracy(self._rows(X), y, sample_weight)

    def evaluate(
        self,
        X: Iterable[Any],
        y: Iterable[Any],
        *,
        other: Any = None,
        against: "GainerClassifier | None" = None,
        seen: bool = False,
        **request: Any,
    ) -> dict[str, Any]:
        """Score the fitted model on labelled texts, as `gainer eval --model-dir --json` does.

        The result has the scores under `test`, the effect of `precision` and `reject` under
        `policy`, and the comparison with the classifier `against` under `comparison`.
        """

        def tally(classifier: GainerClassifier, asked: Request) -> Tally:
            rows, found = classifier._rows(X), Tally(classifier._saved, "X")
            labels = Targets.of(y, len(rows)).labels.rows
            for places, part, answers in _in_chunks(classifier._saved, rows, asked):
                found.add(part, labels[places], answers)
            if not found.places:
                raise InputError("y has no label of a text to score against.")
            return found

        options = LabelOptions(exact=self.exact_labels, seen=seen, other=as_text(other) or None)
        old = None if against is None else tally(against, Request(precision=0))
        return score(tally(self, Request(**request)), options, old).as_json()

    def drift(self, X: Iterable[Any], by: Iterable[Any] | None = None) -> dict[str, Any]:
        """Test whether the texts differ from the held-back rows, as `gainer drift --json` does.

        To break the report down by group, let `by` give a category or a date for each row.
        """
        rows = self._rows(X)
        watch, keys = Watch(self._saved), column_for_each_row(by, "by", len(rows))
        for places, part, answers in _in_chunks(self._saved, rows, WITH_FAMILIARITY):
            watch.add(part, answers, keys and keys[places])
        return DriftReport.of(watch, "X", "by" if keys else None).as_json()

    def predict_proba(self, X: Iterable[Any]) -> np.ndarray:
        """Return the probability of each of `classes_` for each row, shaped [rows, classes]."""
        return self._answerer().predict_proba(self._rows(X))

    def predict(self, X: Iterable[Any], **request: Any) -> np.ndarray:
        """Return each row's label, or None if its text is empty or its answer is withheld.

        The options are `threshold`, `reject` and `precision`, as for `gainer predict`.
        """
        return self._answerer().predict(self._rows(X), **request)

    def answer(self, X: Iterable[Any], **request: Any) -> list[Answer]:
        """Return the fields that `gainer predict` adds to each row, such as its `confidence`.

        The keyword arguments are that command's `top_k`, `threshold`, `reject` and `precision`.
        """
        return self._answerer().answer(self._rows(X), **request)

    def explain(self, X: Iterable[Any], **request: Any) -> list[Answer]:
        """Return what `answer` returns, and each row's `explanation`, `radius` and `neighbours`.

        The neighbours are the nearest training rows. Each has its `position` in the X given to
        `fit`, its `label` and its `similarity`. If the model was fitted with the override
        keep_texts=true, each also has its `text`.
        """
        return self._answerer().explain(self._rows(X), **request)

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Load the model from a folder that `save` or `gainer fit` wrote."""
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
        promises = vars(saved.answering.policy or Policy())
        other = labels[saved.answering.other.index] if saved.answering.other else None
        features = saved.about.columns.features
        loaded = cls._loaded(
            saved,
            classes=classes,
            features=features,
            other=other,
            levels=getattr(saved.answering, "levels", None),
            **promises,
        )
        loaded._shape = None
        return loaded

    @property
    def feature_names_in_(self) -> np.ndarray:
        if not (self._shape and self._shape.names):
            raise AttributeError("X had no column names.")
        return np.array(self._shape.names, object)

    def _table(self, X: Any, y: Any) -> tuple[Targets, OwnTable]:
        rows = rows_of(X, self.features)
        if rows.vectors is not None and self.classes is not None:
            raise InputError(
                "X holds embeddings, so there is no encoder to read the classes' names. Leave "
                "`classes` out, or pass texts."
            )
        targets = Targets.of(y, len(rows), self.classes)
        if not any(text.strip() for text in rows):
            raise InputError("Every text in X is empty. Check the column.")
        # `gainer predict` looks for the texts in a column `text`, unless a feature has that name.
        text = (
            [str(n) for n in X if n not in self.features] if "text" in self.features else ["text"]
        )
        columns = FittedColumns(text=tuple(text), features=tuple(self.features))
        table = targets.table(rows, columns, self.exact_labels)
        return targets, replace(table, levels=self.levels if targets.values else None)

    def _labelled(self, X: Any, y: Any, weights: Any, groups: Any) -> tuple[Targets, OwnTable]:
        if y is None and self.classes is None:
            raise InputError(
                "This classifier requires y to be passed, but the target y is None. To fit without "
                "labels, give it classes=[...]."
            )
        targets, table = self._table(X, y)
        targets.require_classes()
        groups = column_for_each_row(groups, "groups", len(targets.labels.rows))
        return targets, targets.weighted(replace(table, groups=groups), weights, self.class_weight)

    def _settings(self, dataset: Dataset) -> list[str]:
        settings = super()._settings(dataset)
        if dataset.features is None:
            return settings
        usual = {"model": DEFAULT_MODEL, "preset": "default", "task": "stc", "encoder": "none"}
        for key, value in parse(settings).items():
            if usual.get(key, value) != value or key.startswith("tuning."):
                raise InputError(
                    f"X holds embeddings, and {key}={value} needs texts. Leave it out, or pass "
                    "texts."
                )
        return [*settings, "encoder=none"]

    def _rows(self, X: Any) -> Rows:
        check_is_fitted(self)
        on_embeddings = self._saved.on_embeddings
        if self._shape and (self._shape.names or not on_embeddings):
            self._shape.check(X)
        rows = rows_of(X, self._saved.about.columns.features, on_embeddings)
        if on_embeddings and rows.vectors is None:
            raise InputError("This classifier was fitted on embeddings. Pass a matrix of them.")
        return rows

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


def _fingerprints(table: OwnTable) -> list[int]:
    rows = table.texts or [] if table.matrix is None else map(bytes.hex, map(bytes, table.matrix))
    return list(fingerprints(rows).tolist())


def _with_texts(frame: pd.DataFrame, dataset: Dataset) -> pd.DataFrame:
    if dataset.texts and dataset.features is None:
        frame.insert(0, "text", [dataset.texts[row] for row in frame.index])
    return frame


def _in_chunks(
    saved: SavedModel, rows: Rows, request: Request
) -> Iterator[tuple[slice, Rows, Answers]]:
    """Yield each chunk's places, its rows as the model reads them, and their answers."""
    for at in range(0, len(rows), ROWS_AT_ONCE):
        places = slice(at, at + ROWS_AT_ONCE)
        part = saved.predictor.as_read(rows[places])
        yield places, part, saved.predictor.answer(part, request)
