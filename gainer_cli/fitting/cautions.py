"""Finds what in a user's data would make a model or its scores mislead, and says so."""

from collections import defaultdict

import numpy as np

from gainer_cli.config.schema import RunConfig
from gainer_cli.datasets.copies import copy_groups
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.meanings import meaning
from gainer_cli.datasets.spellings import some_of
from gainer_cli.datasets.tags import separator_in
from gainer_cli.errors import InputError
from gainer_cli.models.parts import Parts
from gainer_cli.progress import note, warn
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.runtime.rows import DEFAULT_SEPARATOR, NO_TAG
from gainer_cli.runtime.text_scorer import shortened
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.stages.train import require_names_to_learn_from
from gainer_cli.tasks.stc_representation import exported_encoder
from gainer_cli.tasks.task import Task
from gainer_cli.text.encoder import DEFAULT_MAX_TOKENS


def check_data(dataset: Dataset, config: RunConfig) -> None:
    # Tags that never come two to a row may have been split at the wrong separator.
    unsplit = dataset.labels.ndim == 1 or dataset.labels.sum(axis=1).max() < 2
    if unsplit and not dataset.levels and (separator := separator_in(dataset.classes)):
        example = next(name for name in dataset.classes if separator in name)
        warn(
            f"Labels such as '{example}' look like several tags in one cell, and each is now a "
            f"class of its own. To split them, add --tags '{separator}'."
        )
    _require_learnable(dataset, config)


def label_at(dataset: Dataset, row: int) -> str:
    return DEFAULT_SEPARATOR.join(dataset.names_at(row)) or NO_TAG


def _require_learnable(dataset: Dataset, config: RunConfig) -> None:
    """Refuse a class that has no labelled row, unless its name or its description can teach it."""
    descriptions, source = dataset.descriptions or [""] * len(dataset.classes), dataset.source
    without_rows = np.flatnonzero(dataset.class_sizes == 0)
    if (
        source
        and source.columns.more_labels
        and dataset.labelled.any()
        and not source.lists_classes
    ):
        return  # a tag's column may well hold no 1
    if len(without_rows):
        require_names_to_learn_from(config)
    names = [dataset.classes[c] for c in without_rows if not descriptions[c]]
    if mute := [name for name in names if not meaning(name)]:
        raise InputError(
            f"No row has the label(s) {some_of(mute)}, and such names say nothing about the texts. "
            f"Describe each in the classes' file, as in `{mute[0]}: questions about an invoice`."
        )


def near_copies(dataset: Dataset) -> int:
    """Count the labelled rows that repeat another or nearly so, and warn of their conflicts."""
    rows = np.flatnonzero(dataset.labelled)
    if dataset.texts is None or dataset.edges is not None or _has_more(dataset):
        return 0
    groups = copy_groups(dataset.texts)
    count = len(rows) - len(np.unique(groups[rows]))
    if count:
        note(
            f"{count:,} labelled row(s) repeat another but for case, punctuation, a last number or "
            "a signature. Such copies stay on one side of every split."
        )
    if clashes := conflicts(dataset, groups) if count else []:
        labels = sorted({label_at(dataset, row) for row in clashes[0]})
        warn(
            f"{len(clashes):,} text(s) occur with different labels, such as "
            f"'{shortened(dataset.texts[clashes[0][0]])}' ({some_of(labels)}). "
            "`gainer audit` lists them."
        )
    return count


def _has_more(dataset: Dataset) -> bool:
    """Say whether the rows hold more than texts, so that equal texts may well differ in label."""
    return bool(dataset.cells) or dataset.features is not None


def conflicts(dataset: Dataset, groups: np.ndarray | None = None) -> list[list[int]]:
    """Return the groups of copies whose labels differ, unless a mark such as ? or :) does too."""
    if not dataset.texts or _has_more(dataset):
        return []
    tokenize, copies = Tokenizer("symbols"), defaultdict(list)
    groups = copy_groups(dataset.texts) if groups is None else groups
    for row in np.flatnonzero(dataset.labelled & (np.bincount(groups)[groups] > 1)).tolist():
        if tokens := tokenize(dataset.texts[row]):
            marks = frozenset(each for each in tokens if each != "!" and not each[0].isalnum())
            copies[groups[row], marks].append(row)
    return [rows for rows in copies.values() if np.ptp(dataset.labels[rows], axis=0).any()]


def check_against_encoder(task: Task, texts: list[str]) -> None:
    reads_pieces = task.config.model.graph == "text" and task.needs.encodings
    if reads_pieces and (encoder := OnnxEncoder.read(exported_encoder(task))):
        if count := encoder.count_cut(texts):
            note(encoder.describe_cuts(count))
    elif task.config.task != "coherence" and "encoder" in task.text_tools():
        _note_long_texts(task, texts)


def _note_long_texts(task: Task, texts: list[str]) -> None:
    """Say that long texts are cut. Only gainer-plus reads them in pieces, and only off a graph."""
    limit = task.config.encoder.max_tokens or DEFAULT_MAX_TOKENS
    reads_on = "model=gainer-plus" if task.config.task == "stc" else "features=bow"
    if long := [text for text in texts if len(text) > limit]:
        encoder = Parts(task.text_tools()).encoder("cpu")
        if count := sum(length >= encoder.max_tokens for length in encoder.lengths(long)):
            note(
                f"{count:,} text(s) were cut for the encoder, which reads {encoder.max_tokens} "
                f"tokens. Raise encoder.max_tokens, or use {reads_on}, which reads on."
            )
