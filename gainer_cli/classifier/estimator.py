"""The Python API, as a scikit-learn estimator."""

import shutil
import weakref
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted

from gainer_cli.artifacts.atomic import replacing
from gainer_cli.artifacts.hashing import files_under
from gainer_cli.classifier import fitting
from gainer_cli.classifier.model_folder import check_destination, contents, finish, open_folder
from gainer_cli.classifier.predicting import ROWS_AT_ONCE
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.config.overrides import parse, quoted
from gainer_cli.config.user_data import UserData
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.tables import write_table
from gainer_cli.datasets.tables.cells import as_text
from gainer_cli.errors import InputError


class _PrivateFolder:
    """A place for a model, which is deleted when nothing refers to it any more."""

    def __init__(self) -> None:
        root = Path(mkdtemp(prefix="gainer-"))
        self.path = root / "model"
        weakref.finalize(self, shutil.rmtree, root, ignore_errors=True)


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

        home = _PrivateFolder()
        with TemporaryDirectory(prefix="gainer-") as scratch:
            file = Path(scratch) / "data.parquet"
            with write_table(file, ["text", "label"]) as write:
                write(list(zip(texts, names, strict=True)))
            outputs = Path(self.outputs or scratch)
            workspace = Workspace(outputs, user_data=UserData(file, "label", ("text",)))
            fitting.fit([*settings, *self.overrides], workspace, home.path, say=lambda _: None)
        bundle, about = open_folder(home.path)
        typed = np.array([values[name] for name in about.classes]).tolist()
        finish(bundle.path, replace(about, label_values=typed), bundle.summary["validation"])
        return self._adopt(home)

    def predict_proba(self, X: Iterable[str]) -> np.ndarray:
        check_is_fitted(self)
        texts = _texts(X)
        chunks = [texts[i : i + ROWS_AT_ONCE] for i in range(0, len(texts), ROWS_AT_ONCE)]
        parts = [self._saved.predict_texts(chunk).probabilities for chunk in chunks]
        return np.vstack([np.empty((0, len(self.classes_))), *parts])[:, self._order]

    def predict(self, X: Iterable[str]) -> np.ndarray:
        best = self.predict_proba(X).argmax(axis=1)
        return self.classes_[best]

    def save(self, folder: str | Path) -> None:
        check_is_fitted(self)
        check_destination(Path(folder))
        with replacing(Path(folder).resolve()) as partial:
            _copy(files_under(self._home.path), partial)

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Open a folder that `save` or `gainer fit` wrote."""
        bundle, about = open_folder(Path(folder))
        config = about.config
        if config.task == "tag":
            raise InputError(f"{folder} classifies the nodes of a graph. Use `gainer predict`.")
        home = _PrivateFolder()
        _copy(contents(bundle), home.path)
        own = {"model", "encoder", "seed"}
        return cls(
            config.model.name,
            encoder=parse(about.overrides).get("encoder"),
            seed=config.seed,
            overrides=tuple(each for each in about.overrides if own.isdisjoint(parse([each]))),
        )._adopt(home)

    def _adopt(self, home: _PrivateFolder) -> Self:
        """The model is read from a private copy, which lasts as long as this estimator."""
        self._home, self._saved = home, SavedModel(home.path)
        labels = np.array(self._saved.about.label_values or self._saved.classes)
        self._order = np.argsort(labels)
        self.classes_ = labels[self._order]
        self.validation_ = self._saved.bundle.summary["validation"]
        return self

    def __getstate__(self) -> dict[str, Any]:
        """So that joblib can carry a fitted estimator between processes."""
        files = files_under(self._home.path) if hasattr(self, "_home") else {}
        return {"params": self.get_params(), "files": {n: f.read_bytes() for n, f in files.items()}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ |= state["params"]
        if state["files"]:
            home = _PrivateFolder()
            for name, content in state["files"].items():
                (home.path / name).parent.mkdir(parents=True, exist_ok=True)
                (home.path / name).write_bytes(content)
            self._adopt(home)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _copy(files: dict[str, Path], folder: Path) -> None:
    for name, file in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(file, folder / name)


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
