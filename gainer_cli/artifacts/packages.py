"""The versions of installed packages, read from their metadata so that none is imported."""

import sys
from collections.abc import Collection
from functools import cache
from importlib import metadata
from importlib.util import find_spec

# They fetch, lock, check or print, and so cannot change a result.
BYSTANDERS = {"filelock", "huggingface_hub", "pooch", "psutil", "pydantic", "requests", "rich"}
COMPUTES_WITH = {
    "sentence_transformers": ("tokenizers", "torch", "transformers"),
    "sklearn": ("numpy", "scipy"),
    "spacy": ("thinc",),
    "transformers": ("tokenizers", "torch"),
}
# Spares a search through the files of every installed package.
USUAL_DISTRIBUTIONS = {"sklearn": "scikit-learn", "yaml": "PyYAML"}


def versions_behind(imported: Collection[str]) -> dict[str, str | None]:
    """By import name, with Python's own. None stands for a package that is not installed."""
    names = {*imported, *(other for name in imported for other in COMPUTES_WITH.get(name, ()))}
    versions = {name: version_of(name) for name in sorted(names - BYSTANDERS)}
    return {"python": f"{sys.version_info.major}.{sys.version_info.minor}"} | versions


@cache
def version_of(import_name: str) -> str | None:
    for distribution in metadata.distributions(
        name=USUAL_DISTRIBUTIONS.get(import_name, import_name)
    ):
        return distribution.version
    if find_spec(import_name) is None:
        return None
    providers = set(metadata.packages_distributions().get(import_name, ()))
    return " ".join(map(metadata.version, sorted(providers)))
