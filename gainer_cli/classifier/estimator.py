"""The Python API, as a scikit-learn estimator."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted

from gainer_cli.classifier import fitting
from gainer_cli.classifier.model_folder import read_files
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.classifier.torch_scorer import one_at_a_time
from gainer_cli.config.overrides import parse, quoted
from gainer_cli.config.user_data import UserData
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.tables import write_table
from gainer_cli.datasets.tables.cells import as_text
from gainer_cli.errors import InputError
from gainer_cli.runtime.classifier import Classifier


class GainerClassifier(ClassifierMixin, BaseEstimator):
    """Classifies texts. `fit` does what `gainer fit` does, and `save` writes the same folder.

    Parameters
    ----------
    model : a name from `gainer list models`
    encoder : "none", a sentence-transformers model or a folder; None is the model's default
    seed : draws the splits and the initial weights
    overrides : further settings, such as ["tau=0.05", "train.epochs=50"]
    outputs : a folder in which to keep and reuse the stages' artifacts; None keeps none

    Attributes
    ----------
    classes_ : the labels, sorted, in the order of `predict_proba`'s columns
    validation_ : scores on rows that were held back, or None if there were too few
    """

    def __init__(
        self,
        model: str = "gainer-plus",
        *,
        encoder: str | None = None,
        seed: int = 0,
        overrides: Sequence[str] = (),
        outputs: str | Path | None = None,
    ) -> None:
        self.model = model
        self.encoder = encoder
        self.seed = seed
        self.overrides = overrides
        self.outputs = outputs

    def fit(self, X: Iterable[str], y: Iterable[Any]) -> Self:
        """X is a column of texts, or several. A label that is None, NaN or empty is no label."""
        texts, labels = _texts(X), _labels(y)
        if len(texts) != len(labels):
            raise InputError(f"X has {len(texts):,} texts and y has {len(labels):,} labels.")
        names = ["" if pd.isna(label) else as_text(label) for label in labels]
        values = {name: label for name, label in zip(names, labels, strict=True) if name.strip()}
        if len(values) < 2:
            raise InputError(f"y has {len(values)} class(es). A classifier needs at least two.")
        if type_of_target(list(values.values()) * 2) == "continuous":
            raise InputError("y is continuous. Pass classes: strings, integers or booleans.")
        if not any(text.strip() for text in texts):
            raise InputError("Every text in X is empty. Check the column.")
        if isinstance(self.overrides, str):
            raise InputError(f"overrides is one string. Pass a list: {self.overrides.split()}.")
        settings = [quoted("model", self.model), f"seed={self.seed}"]
        settings += [quoted("encoder", str(self.encoder))] if self.encoder else []

        with one_at_a_time(), TemporaryDirectory(prefix="gainer-") as scratch:
            file, folder = Path(scratch) / "data.parquet", Path(scratch) / "model"
            with write_table(file, ["text", "label"]) as write:
                write(list(zip(texts, names, strict=True)))
            outputs = Path(self.outputs or Path(scratch) / "outputs")
            workspace = Workspace(outputs, user_data=UserData(file, "label", ("text",)))
            fitting.fit([*settings, *self.overrides], workspace, folder, lambda _: None, values)
            return self._adopt(SavedModel(read_files(folder)))

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        return self._classifier().predict_proba(_texts(X))

    def predict(self, X: Iterable[str], **request: float) -> np.ndarray:
        """Each text's label. With `threshold`, it is None where the model is less sure."""
        return self._classifier().predict(_texts(X), **request)

    def answer(self, X: Iterable[str], **request: Any) -> list[dict[str, Any]]:
        """For each text, what `gainer predict` adds to its row. Takes that command's options."""
        return self._classifier().answer(_texts(X), **request)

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
            overrides=tuple(each for each in about.overrides if own.isdisjoint(parse([each]))),
        )._adopt(saved)

    def _adopt(self, saved: SavedModel) -> Self:
        self._saved = saved
        self.classes_ = Classifier(saved.predictor).classes_
        self.validation_ = saved.validation
        return self

    def _classifier(self) -> Classifier:
        check_is_fitted(self)
        return Classifier(self._saved.predictor)

    def __getstate__(self) -> dict[str, Any]:
        """The model's files, which every later release can open."""
        files = self._saved.files if hasattr(self, "_saved") else {}
        return {"params": self.get_params(), "files": files}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__init__(**state["params"])  # type: ignore[misc]
        if state["files"]:
            self._adopt(SavedModel(state["files"]))

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _rows(values: Any, name: str) -> np.ndarray:
    if isinstance(values, str | bytes) or not isinstance(values, Iterable):
        raise InputError(f"{name} is one value. Pass a list of them.")
    array = np.asarray(values if hasattr(values, "shape") else list(values), dtype=object)
    if array.ndim not in (1, 2):
        raise InputError(f"{name} is not a list or a table. Pass the texts and labels themselves.")
    return array[:, None] if array.ndim == 1 else array


def _labels(y: Any) -> list[Any]:
    rows = _rows(y, "y")
    if rows.shape[1] != 1:
        raise InputError(f"y has {rows.shape[1]} columns. Pass one label for each text.")
    return rows[:, 0].tolist()


def _texts(X: Any) -> list[str]:
    """Several columns are joined by line breaks, as with a repeated --text."""
    rows = _rows(X, "X")
    cells = np.where(pd.isna(rows), "", rows).tolist()
    if rows.shape[1] > 1 and not all(isinstance(cell, str) for row in cells for cell in row):
        raise InputError("X has columns that are not text. Pass only the columns of texts.")
    return ["\n".join(filter(None, map(as_text, row))).replace("\r\n", "\n") for row in cells]
