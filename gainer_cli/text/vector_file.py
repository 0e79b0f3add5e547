"""Reads word vectors in GloVe or word2vec text format, plain, gzipped or in a zip file."""

import gzip
import re
import zipfile
import zlib
from pathlib import Path
from typing import IO

import numpy as np

from gainer_cli.errors import InputError
from gainer_cli.progress import track

_NUMBER = re.compile(r"[-+]?\.?\d[\d.]*([eE][-+]?\d+)?")


def read_vectors(path: Path, member: str = "") -> tuple[list[str], np.ndarray]:
    """Return the words in lower case, each with the vector of its first spelling in the file."""
    vectors: dict[str, np.ndarray] = {}
    size = 0
    try:
        with _opened(path, member) as file:
            for number, line in enumerate(track(file, "Reading word vectors"), start=1):
                parts = [*filter(None, line.replace("\t", " ").rstrip("\n").split(" "))]
                if not parts or (not size and _is_word2vec_header(parts)):
                    continue
                size = size or len(parts) - 1
                vector = _parse(parts, size, f"{path}, line {number}")
                vectors.setdefault(" ".join(parts[:-size]).lower(), vector)
    except (UnicodeError, gzip.BadGzipFile, zlib.error, EOFError):
        raise InputError(
            f"{path} is not UTF-8 text, or is cut short. Save the vectors in text format."
        ) from None
    if not vectors:
        raise InputError(f"{path} holds no vectors. Each line needs a word and its numbers.")
    return list(vectors), np.stack(list(vectors.values()))


def _opened(path: Path, member: str) -> IO[str]:
    if member:
        return zipfile.Path(path, member).open(encoding="utf-8-sig")
    return (gzip.open if path.suffix == ".gz" else open)(path, "rt", encoding="utf-8-sig")


def _is_word2vec_header(parts: list[str]) -> bool:
    return len(parts) == 2 and all(part.isdigit() for part in parts)


def _parse(parts: list[str], size: int, place: str) -> np.ndarray:
    try:
        vector = np.array(parts[-size:], dtype=np.float32)
    except ValueError:
        vector = np.empty(0, np.float32)
    # GloVe's larger files have a few words with spaces in them, but none that ends in a number.
    too_many = len(parts) > size + 1 and _NUMBER.fullmatch(parts[-size - 1])
    if not 0 < len(vector) == size < len(parts) or too_many or not np.isfinite(vector).all():
        raise InputError(f"{place}: expected a word and {size or 'its'} numbers. Mend that line.")
    return vector
