"""Small made-up data sets of three classes, in which row r has class r % 3."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

import numpy as np

CLASSES = 3
ROWS = 90
# Each class spells its words with its own letters, so that even a random encoder tells them apart.
WORDS = [["".join(w) for w in product(letters, repeat=3)] for letters in ("bc", "gh", "xz")]
STRANGE_TEXTS = ["", " ?! ", "qqq wwww", "新手机", "bbb", "ggh xxz qqq. " * 6]


@dataclass(frozen=True)
class Problem:
    """`vectors` are word vectors that take the place of those learnt from the texts."""

    texts: list[str]
    edges: list[tuple[int, int]]
    unlabelled: Sequence[int]
    overrides: tuple[str, ...] = ()
    vectors: Mapping[str, list[float]] | None = None


def planted(task: str) -> Problem:
    """Each class has its own words and edges. Row 0 is empty, and rows 0 to 5 are isolated."""
    rng = np.random.default_rng(0)

    def sentence(label: int) -> str:
        return " ".join([*rng.choice(WORDS[label], 6), rng.choice(["moon", "noon"])]) + "."

    sentences = 5 if task == "coherence" else 1
    texts = [" ".join(sentence(row % CLASSES) for _ in range(sentences)) for row in range(ROWS)]
    edges = [(row, row + step) for step in (3, 12) for row in range(6, ROWS - step)]
    return Problem(["", "unheard", *texts[2:]], edges, range(9, ROWS, 10))


def unlinked() -> Problem:
    """No two words meet, no document has a subgraph, and the only edge is a loop."""
    return Problem(["", *(f"word{row}" for row in range(1, 30))], [(0, 0)], range(9, 30, 10))


def told_by_neighbours() -> Problem:
    """All labelled nodes have one text. Their unlabelled neighbours have their class's words."""
    others = range(ROWS, ROWS + 30)
    texts = ["moon"] * ROWS + [" ".join(WORDS[row % CLASSES]) for row in others]
    edges = [(row, (row + CLASSES) % ROWS) for row in range(ROWS)]
    edges += [(row, others[(row + step) % len(others)]) for row in range(ROWS) for step in (0, 9)]
    return Problem(texts, edges, others)


def told_by_company() -> Problem:
    """Each labelled text is a word of its own, and all those words have one vector.

    Unlabelled texts put each beside the words of its class.
    """
    rng = np.random.default_rng(0)
    own = rng.permutation(["".join(word) for word in product("aeiou", repeat=4)])[:ROWS].tolist()
    company = [" ".join([word, *WORDS[row % CLASSES][:3]]) for row, word in enumerate(own)]
    axes = np.eye(CLASSES + 1).tolist()
    vectors = {word: axes[label] for label in range(CLASSES) for word in WORDS[label]}
    vectors |= dict.fromkeys(own, axes[CLASSES])
    # The text head would link all labelled texts, as they look alike.
    overrides = ("vectors=glove", "text_head.max_texts=0", "text_head.dropout=0", "train.epochs=50")
    return Problem(own + company, [], range(ROWS, 2 * ROWS), overrides, vectors)


def told_by_structure() -> Problem:
    """Documents have no features. Their sentences share a word in pairs, in a chain, or all."""
    rng = np.random.default_rng(0)

    def document(label: int) -> str:
        words = ["".join(letters) for letters in rng.choice(list("bcghxz"), (13, 7))]
        shared = [[[at // 2], [at, at + 1], [0]][label] for at in range(6)]
        sentences = [[*links, *[7 + at] * 6] for at, links in enumerate(shared)]
        return " ".join(" ".join(words[i] for i in each).capitalize() + "." for each in sentences)

    texts = [document(row % CLASSES) for row in range(ROWS)]
    return Problem(
        texts, [], (), ("coherence.features=constant", "train.epochs=100", "train.lr=0.1")
    )


# On the other kinds of graph, a text's links follow from its own words or vector.
ONLY_THE_GRAPH_TELLS = {
    "node": told_by_neighbours,
    "word": told_by_company,
    "corpus": told_by_company,
    "subgraph": told_by_structure,
}
