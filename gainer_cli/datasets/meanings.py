"""What a class's name and description tell an encoder."""

import re

from gainer_cli.datasets.dataset import Dataset

# Beside a number, as in LABEL_3, these words say nothing about the texts.
EMPTY_WORDS = {"cat", "category", "class", "cluster", "code", "group", "id", "intent", "label"}
EMPTY_WORDS |= {"tag", "topic", "type"}
_BETWEEN_WORDS = re.compile(r"[\s_./:-]+|(?<=[a-z])(?=[A-Z][a-z])")


def meaning(name: str, description: str = "") -> str:
    """Return the words that say what a class is. A name such as 7 or LABEL_3 has none."""
    words = _BETWEEN_WORDS.sub(" ", name).strip()
    letters = re.findall(r"[^\W\d_]+", words.lower())
    if re.search(r"\d", name):
        letters = [each for each in letters if each not in EMPTY_WORDS]
    informative = any(len(each) > 1 or not each.isascii() for each in letters)
    return ": ".join(filter(None, [words if informative else "", description.strip()]))


def meanings(dataset: Dataset) -> list[str]:
    """Return what each class means. The one for "none of these" has no meaning of its own."""
    pairs = zip(dataset.classes, dataset.descriptions or [""] * len(dataset.classes), strict=True)
    return ["" if c == dataset.other else meaning(*pair) for c, pair in enumerate(pairs)]
