"""Seeded synthetic inputs at sizes for which no real data is at hand."""

import csv
import sys
from itertools import islice, product
from pathlib import Path

import numpy as np

SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstvz" for vowel in "aeiou"]


def zipf_words(rng: np.random.Generator, vocabulary: int, count: int) -> np.ndarray:
    """Word numbers whose frequencies fall as in real text without its stop words."""
    probabilities = 1 / (np.arange(vocabulary) + 20.0)
    return np.searchsorted(np.cumsum(probabilities / probabilities.sum()), rng.random(count)).clip(
        max=vocabulary - 1
    )


def spellings(vocabulary: int) -> np.ndarray:
    words = ["".join(parts) for parts in islice(product(SYLLABLES, repeat=3), vocabulary)]
    return np.random.default_rng(0).permutation(np.array(words, dtype=object))


def write_texts(path: Path, rows: int, classes: int, vocabulary: int = 50_000) -> None:
    """Texts of 3 to 9 words, 40% of them drawn from their class's own ranking of the words."""
    rng, words = np.random.default_rng(0), spellings(vocabulary)
    labels, lengths = rng.integers(classes, size=rows), rng.integers(3, 10, size=rows)
    drawn = zipf_words(rng, vocabulary, lengths.sum())
    shift = np.repeat(labels + 1, lengths) * (vocabulary // (classes + 1))
    drawn = np.where(rng.random(len(drawn)) < 0.4, (drawn + shift) % vocabulary, drawn)
    texts = map(" ".join, np.split(words[drawn], lengths.cumsum()[:-1]))
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("text", "label"), *zip(texts, labels, strict=True)])


def write_corpus(path: Path, tokens: int, vocabulary: int = 250_000) -> None:
    """Paragraphs of 100 words, one a line."""
    rng, words = np.random.default_rng(0), spellings(vocabulary)
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("w") as file:
        for _ in range(tokens // 100_000):
            block = words[zipf_words(rng, vocabulary, 100_000)].reshape(-1, 100)
            file.writelines(" ".join(paragraph) + "\n" for paragraph in block)


def planted_graph(nodes: int, edges: int, features: int, classes: int) -> tuple[np.ndarray, ...]:
    """Edges, features and labels. Most edges join nodes of one class."""
    rng = np.random.default_rng(0)
    labels = np.arange(nodes) % classes
    source = rng.integers(nodes, size=edges, dtype=np.int32)
    target = rng.integers(nodes - classes, size=edges, dtype=np.int32)
    alike = rng.random(edges, dtype=np.float32) < 0.7
    target += alike * ((source - target) % classes)
    x = rng.standard_normal((nodes, features), dtype=np.float32)
    x += 0.1 * rng.standard_normal((classes, features), dtype=np.float32)[labels]
    return np.stack([source, target], axis=1), x, labels


def write_large_graph(path: Path) -> None:
    edges, x, labels = planted_graph(2_500_000, 60_000_000, 100, 47)
    part = np.random.default_rng(0).choice(3, (1, len(x)), p=[0.08, 0.02, 0.9])
    masks = {f"{name}_masks": part == i for i, name in enumerate(("train", "val", "test"))}
    np.savez(path, node_features=x, node_labels=labels, edges=edges, **masks)


if __name__ == "__main__":
    write_large_graph(Path(sys.argv[1]))
