"""The Python API, as a scikit-learn estimator."""

import shutil
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted

from gainer_cli.artifacts.atomic import replacing
from gainer_cli.artifacts.hashing import files_under
from gainer_cli.classifier import fitting
from gainer_cli.classifier.model_folder import check_destination, finish, open_folder
from gainer_cli.classifier.predicting import ROWS_AT_ONCE
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.config.overrides import quoted
from gainer_cli.config.user_data import UserData
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.tables import write_table
from gainer_cli.errors import InputError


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
        """A label that is None, NaN or empty marks an unlabelled text."""
        texts, labels = _texts(X), _column(y, "y")
        if len(texts) != len(labels):
            raise InputError(f"X has {len(texts):,} texts and y has {len(labels):,} labels.")
        names = ["" if pd.isna(label) or not str(label).strip() else str(label) for label in labels]
        values = {name: label for name, label in zip(names, labels, strict=True) if name}
        check_classification_targets(
            [label for name, label in zip(names, labels, strict=True) if name]
        )
        settings = [quoted("model", self.model), f"seed={self.seed}"]
        settings += [quoted("encoder", str(self.encoder))] if self.encoder else []

        home = TemporaryDirectory(prefix="gainer-")
        with TemporaryDirectory(prefix="gainer-") as scratch:
            file = Path(scratch) / "data.parquet"
            with write_table(file, ["text", "label"]) as write:
                write(list(zip(texts, names, strict=True)))
            outputs = Path(self.outputs or scratch)
            workspace = Workspace(outputs, user_data=UserData(file, "label", ("text",)))
            fitting.fit([*settings, *self.overrides], workspace, _folder(home))
        bundle, about = open_folder(_folder(home))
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
            shutil.copytree(_folder(self._home), partial, dirs_exist_ok=True)

    @classmethod
    def load(cls, folder: str | Path) -> Self:
        """Open a folder that `save` or `gainer fit` wrote."""
        config = open_folder(Path(folder))[1].config
        if config.task == "tag":
            raise InputError(f"{folder} classifies the nodes of a graph. Use `gainer predict`.")
        home = TemporaryDirectory(prefix="gainer-")
        shutil.copytree(folder, _folder(home))
        overrides = () if config.task == "stc" else (f"task={config.task}",)
        encoder = config.encoder.name or "none"
        loaded = cls(config.model.name, encoder=encoder, seed=config.seed, overrides=overrides)
        return loaded._adopt(home)

    def _adopt(self, home: TemporaryDirectory[str]) -> Self:
        """The model is read from a private copy, which lasts as long as this estimator."""
        self._home, self._saved = home, SavedModel(_folder(home))
        labels = np.array(self._saved.about.label_values or self._saved.classes)
        self._order = np.argsort(labels)
        self.classes_ = labels[self._order]
        self.validation_ = self._saved.bundle.summary["validation"]
        return self

    def __getstate__(self) -> dict[str, Any]:
        """So that joblib can carry a fitted estimator between processes."""
        files = files_under(_folder(self._home)) if hasattr(self, "_home") else {}
        return {"params": self.get_params(), "files": {n: f.read_bytes() for n, f in files.items()}}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__ |= state["params"]
        if state["files"]:
            home = TemporaryDirectory(prefix="gainer-")
            for name, content in state["files"].items():
                (_folder(home) / name).parent.mkdir(parents=True, exist_ok=True)
                (_folder(home) / name).write_bytes(content)
            self._adopt(home)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags


def _folder(home: TemporaryDirectory[str]) -> Path:
    return Path(home.name) / "model"


def _column(values: Any, name: str) -> list[Any]:
    if isinstance(values, str | bytes):
        raise InputError(f"{name} is one string. Pass a list of them.")
    array = np.asarray(values if hasattr(values, "shape") else list(values), dtype=object)
    if array.ndim != 1 and array.shape[1:] != (1,):
        raise InputError(f"{name} has shape {array.shape}. Pass one column.")
    return array.ravel().tolist()


def _texts(X: Any) -> list[str]:
    return ["" if pd.isna(text) else str(text) for text in _column(X, "X")]
