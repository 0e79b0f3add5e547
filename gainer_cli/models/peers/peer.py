"""What the other libraries' models share."""

from abc import abstractmethod
from importlib.util import find_spec
from typing import Any

import numpy as np

from gainer_cli.errors import MissingDataError
from gainer_cli.models.base import Items, Model, Setup


class Peer(Model):
    """`library` is its name for people, and `packages` are what it imports."""

    library: str
    packages: tuple[str, ...]

    def __init__(self, setup: Setup) -> None:
        if not all(map(find_spec, self.packages)):
            raise MissingDataError(
                f"{self.library} is not installed. It comes with gainer's extra `peers`: in "
                "gainer's folder, run pip install '.[peers]'."
            )
        super().__init__(setup)

    @abstractmethod
    def classify(self, texts: list[str]) -> np.ndarray:
        """Each raw text's class, by the library's fastest ordinary call."""

    @abstractmethod
    def probabilities(self, texts: list[str]) -> tuple[Any, Any]:
        """Classes and their probabilities, as [texts, k]. The classes may be one row for all."""

    def predict(self, items: Items) -> np.ndarray:
        table = np.zeros((len(items), self.setup.classes))
        if len(items):
            classes, probabilities = self.probabilities(items.texts)
            table[np.arange(len(items))[:, None], np.asarray(classes, int)] = probabilities
        return np.log(table + 1e-6)
