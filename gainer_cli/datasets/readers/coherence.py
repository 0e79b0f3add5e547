"""Documents with a coherence label: GCDC, CoheSentia, and a shuffle test made from WikiText."""

import json
from pathlib import Path

import numpy as np

from gainer_cli.datasets.dataset import TEST, TRAIN, Dataset
from gainer_cli.datasets.wikitext import paragraphs
from gainer_cli.errors import InputError
from gainer_cli.tables.reading import read_columns
from gainer_cli.tables.specs import TableFormat

GCDC_LABELS = {"1": "1 (low)", "2": "2 (medium)", "3": "3 (high)"}
SHUFFLE_SENTENCES = range(8, 13)
SHUFFLE_MAX_WORDS = 250


def read_gcdc(train: Path, test: Path) -> Dataset:
    """The label is `labelA`, the consensus of the expert raters."""

    def pairs(path: Path) -> list[tuple[str, str]]:
        columns = read_columns(path, ["text", "labelA"], TableFormat())
        texts, labels = columns.values
        if not texts:
            raise InputError(f"{path} holds no documents. Use GCDC's file as it was given out.")
        for line, label in zip(columns.lines, labels, strict=True):
            if label.strip() not in GCDC_LABELS:
                raise InputError(
                    f"{path}, row {line}: labelA is '{label}', and should be 1, 2 or 3. "
                    "Use GCDC's file as it was given out."
                )
        return list(zip(texts, (GCDC_LABELS[label.strip()] for label in labels), strict=True))

    return Dataset.of_parts({TRAIN: pairs(train), TEST: pairs(test)})


def read_cohesentia(train: Path, test: Path) -> Dataset:
    """The label is the raters' consensus on the story as a whole, from 1 to 5."""

    def pairs(path: Path) -> list[tuple[str, str]]:
        stories = json.loads(path.read_bytes()).values()
        return [(s["Text"], str(s["HolisticData"]["consensus_score"])) for s in stories]

    return Dataset.of_parts({TRAIN: pairs(train), TEST: pairs(test)})


def read_shuffle_test(file: Path, pairs: int) -> Dataset:
    """Paragraphs drawn at random, each in one group with a copy whose sentences are reordered."""
    usable = [sentences for text in paragraphs([file]) if (sentences := _usable_sentences(text))]
    if not isinstance(pairs, int) or not 0 < pairs <= len(usable):
        raise InputError(
            f"dataset.options.pairs={pairs} is not valid: choose from 1 to {len(usable)}, "
            "the number of usable paragraphs."
        )
    rng, texts = np.random.default_rng(0), []
    for drawn in rng.permutation(len(usable))[:pairs]:
        original = shuffled = usable[drawn]
        while shuffled == original:
            shuffled = [original[i] for i in rng.permutation(len(original))]
        texts += [" ".join(original), " ".join(shuffled)]
    groups = np.repeat(np.arange(pairs), 2)
    return Dataset.with_names(["original", "shuffled"] * pairs, texts=texts, groups=groups)


def _usable_sentences(paragraph: str) -> list[str]:
    """None at all if there are quotation marks, whose pairing would give a shuffle away.

    `<unk>` stands for any rare word, so it would link sentences that have nothing in common.
    """
    words = [word for word in paragraph.split() if word != "<unk>"]
    if words[-1:] != ["."] or '"' in words or len(words) > SHUFFLE_MAX_WORDS:
        return []
    sentences = [f"{sentence} ." for sentence in " ".join(words[:-1]).split(" . ")]
    distinct = len(set(sentences)) == len(sentences)
    return sentences if distinct and len(sentences) in SHUFFLE_SENTENCES else []
