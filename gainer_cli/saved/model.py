"""A saved model, held in memory, and its predictor. Opening gainer-plus imports no torch."""

import json
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from gainer_cli import __version__
from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.artifacts.manifest import MANIFEST
from gainer_cli.errors import InputError, MissingCodeError
from gainer_cli.runtime.answering import Answering
from gainer_cli.runtime.bundle import HeldBundle
from gainer_cli.runtime.classifier import ANSWERING, SCORER, read_scorer
from gainer_cli.runtime.columns import Column
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.representation import Encoders
from gainer_cli.runtime.scores import Scorer
from gainer_cli.runtime.text_scorer import read_encoder
from gainer_cli.saved.about import About
from gainer_cli.saved.baseline import BASELINE, Baseline
from gainer_cli.saved.folder import Files, read_files
from gainer_cli.saved.remembered import Remembered
from gainer_cli.training.score_types import ScoreReport

TEXTS = f"{SCORER}/neighbours/texts.json"
ID_LENGTH = 12


class SavedModel:
    """A model that runs on the CPU, whatever device and engine it was trained with.

    `files` are those of its folder, and `bundle` shows them in today's format.
    """

    def __init__(self, files: Files, name: str = "The model", origin: Path | None = None) -> None:
        self.files, self.name = files, name
        self.manifest: dict[str, Any] = json.loads(files[MANIFEST])
        self.bundle = HeldBundle(files, origin=origin)
        if self.manifest["format_version"] == 1:
            from gainer_cli.saved.format_1 import converted

            self.bundle = converted(self.bundle)
        try:
            self.about = About.read(self.bundle)
        except TypeError as error:
            raise self.too_new(error) from None
        self.answering = Answering.read(self.bundle.child(ANSWERING))
        self.classes = self.answering.classes

    @classmethod
    def open(cls, folder: Path) -> "SavedModel":
        return cls(read_files(folder), str(folder), folder.absolute())

    @property
    def on_nodes(self) -> bool:
        return self.about.task == "tag"

    @cached_property
    def remembered(self) -> Remembered:
        """Return what it keeps of its rows. Older models list a graph's labels in `about`."""
        found, listed = Remembered.open(self.bundle), self.about.node_labels
        return replace(found, labels=np.array(listed)) if listed and found.labels is None else found

    @cached_property
    def baseline(self) -> Baseline | None:
        if self.bundle.has(BASELINE):
            return Baseline.read(self.bundle.child(BASELINE))
        return None if self.on_nodes else Baseline.implied_by(self.answering)

    @cached_property
    def id(self) -> str:
        """Return a short hash of the model's files, which tells it from any other fit."""
        return hash_value(self.manifest["files"])[:ID_LENGTH]

    @property
    def on_embeddings(self) -> bool:
        return bool(self.remembered.embedded)

    def require_texts_or_nodes(self) -> None:
        if self.on_embeddings:
            raise InputError(
                f"{self.name} was fitted on embeddings, which only Python can give it. Open it "
                "with GainerClassifier.load."
            )

    @property
    def needs_torch(self) -> bool:
        return self.bundle.has("model") or self.bundle.has("parts")

    @property
    def validation(self) -> ScoreReport | None:
        scores: ScoreReport | None = self.manifest["summary"]["validation"]
        return scores

    def texts(self) -> list[str] | None:
        """Return the training texts, if the model holds them."""
        texts: list[str] | None = self.bundle.get(TEXTS.removesuffix(".json"))
        return texts

    def exported_encoder(self) -> OnnxEncoder | None:
        """Return the first encoder, which says how much of a long text is read."""
        found = read_encoder(self.bundle.child(SCORER))
        return found.members[0] if isinstance(found, Encoders) else found

    def other_columns(self) -> list[Column] | None:
        """Return how the model reads the columns beside a text, if it has a record of that."""
        saved = (
            self.about.node_columns
            if self.on_nodes
            else self.bundle.get(f"{SCORER}/columns/columns")
        )
        return None if saved is None else list(map(Column.of_saved, saved))

    @cached_property
    def predictor(self) -> Predictor[Any]:
        """Return the predictor, which reads `Rows`, or `AskedNodes` for a model of a graph."""
        return Predictor(self._scorer(), self.answering)

    def too_new(self, cause: Exception) -> InputError:
        return InputError(
            f"{self.name} was saved by gainer {self.manifest['packages']['gainer']} with settings "
            f"that this gainer ({__version__}) cannot use. Upgrade gainer, or run `gainer fit` "
            f"again. The cause: {cause}"
        )

    def _scorer(self) -> Scorer[Any]:
        if not self.needs_torch:
            return read_scorer(self.bundle)
        from gainer_cli.saved.torch_scorer import torch_scorer

        try:
            return torch_scorer(self.bundle, self.about, self.answering, self.remembered)
        except MissingCodeError:
            raise
        except InputError as error:
            raise self.too_new(error) from None

    def __reduce__(self) -> tuple[Any, ...]:
        return SavedModel, (self.files, self.name, self.bundle.origin)
