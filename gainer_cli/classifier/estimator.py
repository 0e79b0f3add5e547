"""The Python API, as a scikit-learn estimator."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from gainer_cli.classifier import fitting
from gainer_cli.classifier.model_folder import read_files
from gainer_cli.classifier.python_input import (
    Classes,
    Shape,
    TrainingTable,
    joined,
    label_names,
    row_weights,
    tag_names,
    texts_of,
    without_features,
)
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.classifier.torch_scorer import one_at_a_time
from gainer_cli.config.overrides import parse, quoted
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError
from gainer_cli.runtime.answering import TagAnswering
from gainer_cli.runtime.classifier import Classifier, Features


class GainerClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Classifies texts. `fit` does what `gainer fit` does, and `save` writes the same folder.

    Parameters
    ----------
    model : a name from `gainer list models`
    encoder : "none", a sentence-transformers model or a folder; None is the model's default
    seed : draws the splits and the initial weights
    overrides : further settings, such as ["tau=0.05", "train.epochs=50"]
    outputs : a folder in which to keep and reuse the stages' artifacts; None keeps none
    classes : names, each perhaps as "name: description", a dictionary of descriptions, or a file
    class_weight : "balanced", or a dictionary from labels to weights
    features : the columns of a DataFrame X that hold numbers or categories, and not texts

    Attributes
    ----------
    classes_ : the labels, sorted, in the order of `predict_proba`'s columns
    validation_ : scores on rows that were held back, or None if there were too few
    overview_ : after a fit without labels, each class's share and typical texts
    feature_names_in_ : the columns of X, if it was a table
    """

    def __init__(
        self,
        model: str = "gainer-plus",
        *,
        encoder: str | None = None,
        seed: int = 0,
        overrides: Sequence[str] = (),
        outputs: str | Path | None = None,
        classes: Classes | None = None,
        class_weight: str | Mapping[Any, float] | None = None,
        features: Sequence[str] = (),
    ) -> None:
        self.model = model
        self.encoder = encoder
        self.seed = seed
        self.overrides = overrides
        self.outputs = outputs
        self.classes = classes
        self.class_weight = class_weight
        self.features = features

    def fit(
        self,
        X: Iterable[str],
        y: Iterable[Any] | None = None,
        sample_weight: Iterable[float] | None = None,
        groups: Iterable[Any] | None = None,
    ) -> Self:
        """X is a column of texts, or several. A label that is None, NaN or empty is no label.

        For several labels a text, y holds lists, where [] is no tag, or is a matrix of 0 and 1.
        Rows that share a value of `groups` stay on one side of every split.
        """
        texts, features = without_features(X, self.features)
        table = TrainingTable.of(texts, y, self.classes).weighted(sample_weight, self.class_weight)
        table = table.with_features(features or {})
        if isinstance(self.overrides, str):
            raise InputError(f"overrides is one string. Pass a list: {self.overrides.split()}.")
        settings = [quoted("model", self.model), f"seed={self.seed}"]
        settings += [quoted("encoder", str(self.encoder))] if self.encoder else []
        options = fitting.FitOptions(lambda _: None, table.values, None, table.matrix_columns)
        with one_at_a_time(), TemporaryDirectory(prefix="gainer-") as name:
            scratch, folder = Path(name), Path(name) / "model"
            data = table.grouped(groups).written_to(scratch)
            workspace = Workspace(Path(self.outputs or scratch / "outputs"), user_data=data)
            result = fitting.fit([*settings, *self.overrides], workspace, folder, options)
            self._adopt(SavedModel(read_files(folder)), Shape.of(X))
        self.overview_ = result["overview"]
        return self

    def score(
        self, X: Iterable[str], y: Iterable[Any], sample_weight: Iterable[float] | None = None
    ) -> float:
        """Accuracy on the rows that have a label. With tags, all of a row's must be right."""
        if isinstance(self._saved.answering, TagAnswering):
            names, predicted = tag_names(y), [joined(row["predicted"]) for row in self.answer(X)]
        else:
            names, predicted = label_names(y), label_names(self.predict(X))
        if len(names) != len(predicted):
            raise InputError(f"X has {len(predicted):,} texts and y has {len(names):,} labels.")
        counted = np.array([bool(name.strip()) for name in names]) * row_weights(
            sample_weight, len(names)
        )
        if not counted.any():
            raise InputError("y has no label to score against.")
        return float(np.average(np.array(names) == np.array(predicted), weights=counted))

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        return self._classifier().predict_proba(*self._rows(X))

    def predict(self, X: Iterable[str], **request: Any) -> np.ndarray:
        """Each text's label. With `threshold`, `reject` or `precision`, some are None."""
        return self._classifier().predict(*self._rows(X), **request)

    def answer(self, X: Iterable[str], **request: Any) -> list[dict[str, Any]]:
        """For each text, what `gainer predict` adds to its row. Takes that command's options."""
        return self._classifier().answer(*self._rows(X), **request)

    def save(self, folder: str | Path) -> None:
        check_is_fitted(self)
        self._saved.save(Path(folder))

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Open a folder that `save` or `gainer fit` wrote."""
        saved = SavedModel.open(Path(folder))
        about, own = saved.about, {"model", "encoder", "seed"}
        if saved.on_nodes:
            raise InputError(f"{folder} classifies the nodes of a graph. Use `gainer predict`.")
        return cls(
            about.model,
            encoder=parse(about.overrides).get("encoder"),
            seed=about.config["seed"],
            features=about.columns.features,
            overrides=tuple(each for each in about.overrides if own.isdisjoint(parse([each]))),
        )._adopt(saved)

    def _adopt(self, saved: SavedModel, shape: Shape | None = None) -> Self:
        self._saved, self._shape = saved, shape
        self.classes_ = Classifier(saved.predictor).classes_
        self.validation_, self.overview_ = saved.validation, getattr(self, "overview_", None)
        return self

    @property
    def feature_names_in_(self) -> np.ndarray:
        if not (self._shape and self._shape.names):
            raise AttributeError("X had no column names.")
        return np.array(self._shape.names, object)

    def _rows(self, X: Any) -> tuple[list[str], Features]:
        if self._shape:
            self._shape.check(X)
        texts, features = without_features(X, self._saved.about.columns.features)
        return texts_of(texts), features

    def _classifier(self) -> Classifier:
        check_is_fitted(self)
        return Classifier(self._saved.predictor)

    def __getstate__(self) -> dict[str, Any]:
        """The model's files, which every later release can open."""
        files = self._saved.files if hasattr(self, "_saved") else {}
        shape, overview = getattr(self, "_shape", None), getattr(self, "overview_", None)
        more = {"shape": shape and astuple(shape), "overview": overview}
        return {"params": self.get_params(), "files": files, **more}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__init__(**state["params"])  # type: ignore[misc]
        if state["files"]:
            self._adopt(SavedModel(state["files"]), state.get("shape") and Shape(*state["shape"]))
            self.overview_ = state.get("overview")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        tags.target_tags.required = self.classes is None
        return tags
