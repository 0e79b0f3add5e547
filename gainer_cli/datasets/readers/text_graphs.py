"""Citation graphs whose nodes come with their abstracts."""

from pathlib import Path

import numpy as np

from gainer_cli.datasets.dataset import Dataset


def read_cane(texts: Path, labels: Path, edges: Path, classes: list[str]) -> Dataset:
    """A text or a class number on each line. An empty line is a paper without a class."""
    names = [classes[int(line)] if line else "" for line in lines_of(labels)]
    return Dataset.with_names(names, texts=lines_of(texts), edges=np.loadtxt(edges, dtype=np.int64))


def read_citeseer(texts: Path, cites: Path) -> Dataset:
    """Three lines for each paper: its id, its text and its class."""
    lines = lines_of(texts)
    ids = lines[0::3]
    return Dataset.with_names(
        lines[2::3], texts=lines[1::3], ids=ids, edges=edges_among(ids, cites)
    )


def edges_among(ids: list[str], cites: Path) -> np.ndarray:
    """The citations, a pair of ids on each line, of which both papers are in `ids`."""
    import pandas as pd

    ends = pd.Index(ids).get_indexer(pd.Index(cites.read_text(encoding="utf-8").split()))
    edges = ends.reshape(-1, 2)
    return np.asarray(edges[(edges >= 0).all(axis=1)])


def lines_of(file: Path) -> list[str]:
    """Unlike `splitlines`, this does not break a text at a form feed or a Unicode separator."""
    text = file.read_text(encoding="utf-8", errors="replace")
    return [line.strip() for line in text.removesuffix("\n").split("\n")]
