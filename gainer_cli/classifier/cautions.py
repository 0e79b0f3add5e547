"""What in a user's data would make a model or its scores mislead. Said at every run."""

import re
from collections import defaultdict

import numpy as np

from gainer_cli.classifier.table_input import note_cut_texts
from gainer_cli.datasets.class_names import meaning, some_of, warn_of_similar_labels
from gainer_cli.datasets.copies import near_copy_groups
from gainer_cli.datasets.dataset import UNLABELLED, Dataset
from gainer_cli.errors import InputError
from gainer_cli.progress import note, warn
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.runtime.text_scorer import shortened
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.stages.train import require_names_to_learn_from
from gainer_cli.tasks.task import Task

TEXTS_SAMPLED = 500
FEWEST_WORDS = 30
ENGLISH_WORDS = ("the", "and", "because", "government", "without", "people")
COMMON_IN_ENGLISH = {
    "the",
    "and",
    "you",
    "for",
    "that",
    "with",
    "was",
    "not",
    "this",
    "have",
    "how",
}
COMMON_IN_ENGLISH |= {"what", "are", "from", "can", "but", "why", "when", "has", "they", "your"}
LARGEST_ENGLISH_VOCABULARY = 60_000
LEAST_KNOWN, LEAST_COMMON = 0.5, 0.03


def checked_data(task: Task) -> Dataset:
    dataset = task.dataset.get_fields(Dataset)
    if task.dataset.cached:  # or else the reader has just warned
        warn_of_similar_labels(dataset.classes)
    return dataset


def require_learnable(task: Task, dataset: Dataset) -> None:
    """A class without a labelled row has only its name and its description."""
    descriptions = dataset.descriptions or [""] * len(dataset.classes)
    without_rows = np.setdiff1d(np.arange(len(dataset.classes)), dataset.labels)
    if len(without_rows):
        require_names_to_learn_from(task.config)
    names = [dataset.classes[c] for c in without_rows if not descriptions[c]]
    if mute := [name for name in names if not meaning(name)]:
        raise InputError(
            f"No row has the label(s) {some_of(mute)}, and such names say nothing about the texts. "
            f"Describe each in the classes' file, as in `{mute[0]}: questions about an invoice`."
        )


def near_copies(dataset: Dataset) -> int:
    """The labelled rows that repeat another, or nearly. Says so, and warns of conflicts."""
    rows = np.flatnonzero(dataset.labels != UNLABELLED)
    if dataset.texts is None or dataset.edges is not None:
        return 0
    count = len(rows) - len(np.unique(near_copy_groups(dataset.texts)[rows]))
    if count:
        note(
            f"{count:,} labelled row(s) repeat another but for case, punctuation, a last number or "
            "a signature. Such copies stay on one side of every split."
        )
    if clashes := conflicts(dataset) if count else []:
        labels = sorted({dataset.classes[dataset.labels[row]] for row in clashes[0]})
        warn(
            f"{len(clashes):,} text(s) occur with different labels, such as "
            f"'{shortened(dataset.texts[clashes[0][0]])}' ({some_of(labels)}). "
            "`gainer audit` lists them."
        )
    return count


def conflicts(dataset: Dataset) -> list[list[int]]:
    """The groups of rows that have the same words and signs, but not the same label."""
    tokenize, copies = Tokenizer("symbols"), defaultdict(list)
    for row in np.flatnonzero(dataset.labels != UNLABELLED).tolist() if dataset.texts else ():
        assert dataset.texts
        copies[tuple(word for word in tokenize(dataset.texts[row]) if word != "!")].append(row)
    return [rows for rows in copies.values() if rows[1:] and len(set(dataset.labels[rows])) > 1]


def check_against_encoder(task: Task, texts: list[str]) -> None:
    exported = task.text_tools().get("exported")
    if encoder := OnnxEncoder.read(exported) if exported else None:
        _warn_of_another_language(encoder, texts)
        note_cut_texts(encoder, encoder.count_cut(texts))


def _warn_of_another_language(encoder: OnnxEncoder, texts: list[str]) -> None:
    """An English encoder spells out most words of another language in pieces."""
    if encoder.vocabulary_size > LARGEST_ENGLISH_VOCABULARY:
        return
    sample = " ".join(text[:1000] for text in texts[:: len(texts) // TEXTS_SAMPLED + 1]).lower()
    words = re.findall(r"(?<![@#/\w])[^\W\d_]{3,}", sample)
    if len(words) < FEWEST_WORDS or not all(map(encoder.has_word, ENGLISH_WORDS)):
        return
    known = np.mean(list(map(encoder.has_word, words)))
    if (
        known < LEAST_KNOWN
        and np.mean([word in COMMON_IN_ENGLISH for word in words]) < LEAST_COMMON
    ):
        warn(
            f"The texts do not look English: the encoder knows {known:.0%} of their words. "
            "Add encoder=multilingual."
        )
