"""Cora, CiteSeer and PubMed with the standard split of Yang et al. 2016."""

import pickle
from collections import defaultdict
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from gainer_cli.datasets.dataset import TEST, TRAIN, UNLABELLED, UNUSED, VALIDATION, Dataset
from gainer_cli.errors import InputError

VALIDATION_NODES = 500

_ALLOWED = {
    ("__builtin__", "list"): list,
    ("collections", "defaultdict"): defaultdict,
    ("numpy", "dtype"): np.dtype,
    ("numpy", "ndarray"): np.ndarray,
    ("numpy.core.multiarray", "_reconstruct"): np.empty(0).__reduce__()[0],
    ("scipy.sparse.csr", "csr_matrix"): sparse.csr_matrix,
}


class _DataUnpickler(pickle.Unpickler):
    """Builds the few types that Planetoid's files hold, and imports nothing."""

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) not in _ALLOWED:
            raise pickle.UnpicklingError(f"it asks for {module}.{name}")
        return _ALLOWED[module, name]


def unpickle(path: Path) -> Any:
    try:
        with path.open("rb") as file:
            return _DataUnpickler(file, encoding="latin1").load()
    except (pickle.UnpicklingError, EOFError) as error:
        raise InputError(f"{path} is not a Planetoid file: {error}. Fetch it again.") from None


def read_planetoid(
    y: Path,
    allx: Path,
    ally: Path,
    tx: Path,
    ty: Path,
    test_index: Path,
    graph: Path,
    classes: list[str],
) -> Dataset:
    features = read_features(allx, tx, test_index)
    known, test = unpickle(ally), np.loadtxt(test_index, dtype=np.int64)
    labels = np.full(features.shape[0], UNLABELLED)
    labels[: len(known)], labels[test] = known.argmax(1), unpickle(ty).argmax(1)

    part, trained = np.full(len(labels), UNUSED, np.int8), len(unpickle(y))
    part[:trained], part[trained : trained + VALIDATION_NODES], part[test] = TRAIN, VALIDATION, TEST

    neighbours = unpickle(graph)
    sources = np.repeat(list(neighbours), [len(each) for each in neighbours.values()])
    edges = np.stack([sources, np.concatenate(list(neighbours.values()))], axis=1)
    return Dataset(labels, classes, published=part[None], edges=edges, features=features)


def read_features(allx: Path, tx: Path, test_index: Path) -> sparse.csr_array:
    """Row i of `tx` is node `test_index[i]`. CiteSeer skips 15 numbers, whose rows stay empty."""
    known, test = unpickle(allx), np.loadtxt(test_index, dtype=np.int64)
    nodes = np.append(np.arange(known.shape[0]), test)
    stacked = sparse.vstack([known, unpickle(tx)]).tocoo()
    entries = (stacked.data, (nodes[stacked.row].astype(np.int32), stacked.col))
    return sparse.csr_array(entries, shape=(nodes.max() + 1, known.shape[1]), dtype=np.float32)
