"""Classify short texts and documents with graphs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from gainer_cli import runtime  # noqa: F401, as it sets up the libraries before any of them loads

if TYPE_CHECKING:
    from gainer_cli.classifier.estimator import GainerClassifier
    from gainer_cli.classifier.node_estimator import GainerNodeClassifier

__all__ = ["GainerClassifier", "GainerNodeClassifier"]
__version__ = "0.3.0"

_MODULES = {"GainerClassifier": "estimator", "GainerNodeClassifier": "node_estimator"}


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts without scikit-learn.
    if name in _MODULES:
        return getattr(import_module(f"gainer_cli.classifier.{_MODULES[name]}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
