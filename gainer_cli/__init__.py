"""Classify short texts and documents with graphs."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from gainer_cli.classifier.estimator import GainerClassifier

__all__ = ["GainerClassifier"]
__version__ = "0.1.0"


def __getattr__(name: str) -> Any:
    # Imported on first use, so that the command line starts without scikit-learn.
    if name == "GainerClassifier":
        return import_module("gainer_cli.classifier.estimator").GainerClassifier
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
