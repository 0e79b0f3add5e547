"""Cora and PubMed as TAPE (He et al. 2023) has them: in LINQS order, with an LLM's predictions.

Planetoid numbers both the nodes and the classes differently, so its rows cannot be joined to these.
"""

import json
from pathlib import Path

import numpy as np
from scipy import sparse

from gainer_cli.datasets.dataset import TEST, TRAIN, VALIDATION, Dataset
from gainer_cli.datasets.readers.planetoid import read_features
from gainer_cli.datasets.readers.text_graphs import edges_among, lines_of

SPLITS = 100
PUBMED_CLASSES = ["Experimental", "Type_1", "Type_2"]


def read_cora(
    content: Path,
    cites: Path,
    predictions: Path,
    cane_texts: Path,
    cane_rows: Path | None,
    texts: Path | None,
    explanations: Path | None,
    ranks: int,
) -> Dataset:
    rows = [line.split("\t") for line in lines_of(content)]
    ids = [row[0] for row in rows]
    words = np.array([row[1:-1] for row in rows]) == "1"
    abstracts = _mccallum_texts(texts, ids) if texts else None
    if cane_rows and not texts:
        abstracts, cane = [""] * len(ids), lines_of(cane_texts)
        for source, target in _row_pairs(cane_rows):
            abstracts[target] = cane[source]
    return Dataset.with_names(
        [row[-1] for row in rows],
        texts=abstracts,
        published=tape_splits(len(ids)),
        ids=ids,
        edges=edges_among(ids, cites),
        features=sparse.csr_array(words, dtype=np.float32),
        explanations=_answers(explanations, len(ids)) if explanations else None,
        predictions=_ranked_classes(predictions, ranks),
    )


def read_pubmed(
    labels: Path,
    edges: Path,
    predictions: Path,
    allx: Path,
    tx: Path,
    test_index: Path,
    planetoid_rows: Path | None,
    texts: Path | None,
    explanations: Path | None,
    ranks: int,
) -> Dataset:
    classes = np.loadtxt(labels, dtype=np.int64)[:, 1]
    features = None
    if planetoid_rows:
        own, theirs = _row_pairs(planetoid_rows).T
        if not np.array_equal(own, np.arange(len(classes))):
            raise ValueError(f"it should list the rows 0 to {len(classes) - 1} in order")
        features = read_features(allx, tx, test_index)[theirs]
    return Dataset(
        classes,
        PUBMED_CLASSES,
        texts=_pubmed_texts(texts, len(classes)) if texts else None,
        published=tape_splits(len(classes)),
        edges=np.loadtxt(edges, dtype=np.int64),
        features=features,
        explanations=_answers(explanations, len(classes)) if explanations else None,
        predictions=_ranked_classes(predictions, ranks),
    )


def tape_splits(nodes: int) -> np.ndarray:
    """Row N is TAPE's 60/20/20 split for seed N, which needs NumPy's legacy generator."""
    places = np.digitize(np.arange(nodes), [int(0.6 * nodes), int(0.8 * nodes)])
    splits = np.empty((SPLITS, nodes), np.int8)
    for seed, split in enumerate(splits):
        order = np.random.RandomState(seed).permutation(nodes)
        split[order] = np.array([TRAIN, VALIDATION, TEST])[places]
    return splits


def _ranked_classes(file: Path, ranks: int) -> np.ndarray:
    padded = [(line.split(",") + ["-1"] * ranks)[:ranks] for line in lines_of(file)]
    return np.array(padded).astype(np.int64)


def _row_pairs(file: Path) -> np.ndarray:
    return np.loadtxt(file, dtype=np.int64, skiprows=1, usecols=(0, 1), ndmin=2)


def _mccallum_texts(folder: Path, ids: list[str]) -> list[str]:
    """`papers` names each id's file under `extractions/`, which has Title: and Abstract: lines."""
    listed = (line.split("\t") for line in lines_of(_existing(folder / "papers")))
    names = {row[0]: row[1] for row in listed if row[1:]}
    texts = []
    for paper in ids:
        lines = lines_of(_existing(folder / "extractions" / names[paper]))
        texts.append("\n".join(line for line in lines if line.startswith(("Title:", "Abstract:"))))
    return texts


def _pubmed_texts(file: Path, nodes: int) -> list[str]:
    papers = json.loads(file.read_bytes())
    if len(papers) != nodes or not all(isinstance(paper, dict) for paper in papers):
        raise ValueError(f"it should list {nodes:,} papers, each with TI and AB")
    return [f"Title: {each.get('TI') or ''}\nAbstract: {each.get('AB') or ''}" for each in papers]


def _answers(folder: Path, nodes: int) -> list[str]:
    files = (_existing(folder / f"{row}.json") for row in range(nodes))
    return [json.loads(file.read_bytes())["choices"][0]["message"]["content"] for file in files]


def _existing(file: Path) -> Path:
    if not file.is_file():
        raise ValueError(f"{file} is missing")
    return file
