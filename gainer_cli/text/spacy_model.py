"""An installed spaCy model, or a folder of one, and its word vectors."""

from importlib import metadata
from pathlib import Path
from typing import Any

import numpy as np

from gainer_cli.artifacts.hashing import hash_path
from gainer_cli.errors import InputError, MissingDataError


def revision(model: str, otherwise: str = "") -> str:
    """The version of an installed model, or the hash of a folder, without importing spaCy."""
    if Path(model).is_dir():
        return hash_path(Path(model))
    try:
        return metadata.version(model)
    except (metadata.PackageNotFoundError, ValueError):
        raise missing(model, otherwise) from None


def load(model: str) -> Any:
    try:
        import spacy

        return spacy.load(model)
    except (ImportError, OSError, AttributeError):
        raise missing(model) from None


def read_spacy_vectors(model: str) -> tuple[list[str], np.ndarray]:
    """Words in lower case. Where several spellings share one, the commonest is kept."""
    vocabulary = load(model).vocab
    rows = vocabulary.vectors.key2row
    if not rows:
        raise InputError(
            f"The spaCy model '{model}' has no word vectors. Set vectors.spacy_model to one "
            "that has, such as en_core_web_lg."
        )
    # spaCy orders the rows by frequency.
    rarest_first = sorted(rows, key=rows.get, reverse=True)
    index = {vocabulary.strings[key].lower(): rows[key] for key in rarest_first}
    return list(index), vocabulary.vectors.data[list(index.values())].astype(np.float16)


def missing(model: str, otherwise: str = "") -> MissingDataError:
    return MissingDataError(
        f"There is no spaCy model '{model}'. Run `pip install 'spacy>=3.7'` and "
        f"`python -m spacy download {model}`{otherwise}."
    )
