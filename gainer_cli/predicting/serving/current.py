"""Holds the model that answers, and takes up a new one when its folder is replaced."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn
from gainer_cli.runtime.classifier import Classifier, columns_of
from gainer_cli.runtime.rows import Rows
from gainer_cli.saved.inspecting import describe, without_paths
from gainer_cli.saved.model import SavedModel


@dataclass(frozen=True, eq=False)
class Served:
    saved: SavedModel
    classifier: Classifier
    description: dict[str, Any]

    @classmethod
    def open(cls, folder: Path) -> "Served":
        """Open the model and score a first text, so that no request waits for its encoders."""
        saved = SavedModel.open(folder)
        saved.require_texts_or_nodes()
        if saved.on_nodes:
            raise InputError(f"{saved.name} classifies the nodes of a graph. Use `gainer predict`.")
        cells = [[""] for _ in columns_of(saved.predictor.scorer)]
        saved.predictor.scorer.score(Rows(["A first text."], cells, in_full=True))
        return cls(saved, Classifier(saved.predictor), without_paths(describe(saved)))


class CurrentModel:
    """A request keeps the `served` model that it began with, so a change drops none."""

    def __init__(self, folder: Path) -> None:
        self._folder, self._seen = folder, _state(folder)
        self.served = Served.open(folder)

    def refresh(self) -> bool | None:
        """Return whether a changed folder could be taken up, or None if nothing has changed."""
        if (state := _state(self._folder)) == self._seen:
            return None
        self._seen, old = state, self.served.saved.id
        try:
            self.served = Served.open(self._folder)
        except Exception as error:  # whatever is wrong with the new model, the old one must go on
            warn(f"Model {old} goes on answering, as the new one cannot be opened. {error}")
            return False
        note(f"Now serving model {self.served.saved.id}, in place of {old}.")
        return True


def _state(folder: Path) -> list[tuple[str, int, int, int]] | None:
    """Describe every file, so that a copy in progress is tried again once it has ended."""
    try:
        found = ((str(path), path.stat()) for path in sorted(folder.rglob("*")))
        return [(name, each.st_ino, each.st_size, each.st_mtime_ns) for name, each in found]
    except OSError:
        return None
