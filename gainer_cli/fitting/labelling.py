"""`label` is the loop of `suggest` with a language model answering: pick, ask, and fit again."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np

from gainer_cli.config.schema import SplitConfig
from gainer_cli.datasets.dataset import Dataset, Pick
from gainer_cli.errors import InputError
from gainer_cli.fitting.config import FitConfig
from gainer_cli.llm.client import Chat
from gainer_cli.llm.prompts import Classes, Prompt, for_a_label, label_in
from gainer_cli.pipeline import open_task, stored
from gainer_cli.progress import note, warn
from gainer_cli.recipes.labelling_rounds import (
    RANDOM_SHARE,
    Suggestions,
    suggestions,
)

ROUNDS = 5
MOST_OFFERED = 20  # classes. A longer list costs tokens, and seldom adds the right one.

# Is given rows and the classes to offer for each. Returns a class, "" for none, or None.
Teacher = Callable[[Sequence[int], Sequence[Classes]], list[str | None]]


@dataclass(frozen=True)
class Asked:
    """The rows that were asked about, each with its label or an empty one."""

    rows: list[int]
    labels: list[str]
    picks: list[Pick]


def teacher_of(chat: Chat, dataset: Dataset) -> Teacher:
    def answer(rows: Sequence[int], offers: Sequence[Classes]) -> list[str | None]:
        texts = dataset.texts or []
        prompts = [for_a_label(texts[row], each) for row, each in zip(rows, offers, strict=True)]
        return [label_in(reply, dataset.classes) for reply in chat.ask(prompts)]

    return answer


def example_prompts(dataset: Dataset, count: int) -> list[Prompt]:
    """Return prompts like those of a run, for unlabelled texts from all over the file."""
    _require_askable(dataset)
    texts = [
        t
        for t, has in zip(dataset.texts or [], dataset.labelled, strict=True)
        if t.strip() and not has
    ]
    offered = dict(list(dataset.described_classes.items())[: None if dataset.ids else MOST_OFFERED])
    return [for_a_label(text, offered) for text in texts[:: max(len(texts) // count, 1)][:count]]


def label(dataset: Dataset, config: FitConfig, count: int, teacher: Teacher) -> Asked:
    _require_askable(dataset)
    config, asked, unusable = config.suited_to(dataset), Asked([], [], []), 0
    size = max(len(dataset.classes), -(-count // ROUNDS))
    while left := count - len(asked.rows):
        config = config.suited_to_labels(dataset)
        picked = _picked(dataset, config, min(size, left), asked.rows)
        if not (rows := picked.rows.tolist()):
            note(f"Only {len(asked.rows):,} distinct text(s) were without a label.")
            break
        answers = teacher(rows, _offers(dataset, picked))
        unusable += answers.count(None)
        asked.rows.extend(rows)
        asked.picks.extend(picked.picks)
        asked.labels.extend(answer or "" for answer in answers)
        if unusable == len(asked.rows):
            raise InputError(
                f"None of the language model's first {unusable:,} replies is a listed class or "
                '"none". Try a larger model, and see the prompt with --dry-run.'
            )
        dataset = _with_labels(dataset, rows, answers)
    if unusable:
        warn(f"{unusable:,} replies were refused, cut off or no listed class, and give no label.")
    return asked


def _require_askable(dataset: Dataset) -> None:
    if dataset.labels.ndim == 2:
        raise InputError("The language model gives one class a row. Leave --tags out.")
    if not dataset.texts or len(dataset.classes) < 2:
        raise InputError("Name the texts with --text, and at least two classes with --classes.")
    if not any(
        t.strip() and not has for t, has in zip(dataset.texts, dataset.labelled, strict=True)
    ):
        raise InputError("Every row has a label. Add a file of unlabelled texts to ask about.")


def _picked(dataset: Dataset, config: FitConfig, count: int, asked: list[int]) -> Suggestions:
    with stored(dataset, config.workspace) as own:
        task = open_task(replace(config.run, split=SplitConfig("all")), config.workspace, own=own)
        if dataset.ids:  # a model of nodes cannot start from the classes' names
            can_guess = bool(np.count_nonzero(dataset.class_sizes) > 1)
        else:
            can_guess = bool(task.needs.encodings or dataset.class_sizes.all())
        return suggestions(task, count, can_guess, RANDOM_SHARE, asked)


def _offers(dataset: Dataset, picked: Suggestions) -> list[Classes]:
    """Return each row's likeliest classes in the classes' own order, which hints at none.

    A model of nodes rules out each class that has no label yet, so nodes are offered all classes.
    """
    every = list(dataset.described_classes.items())
    if picked.probabilities is None or dataset.ids:
        return [dict(every)] * len(picked.rows)
    likeliest = np.sort(np.argsort(-picked.probabilities, kind="stable")[:, :MOST_OFFERED])
    return [dict(every[c] for c in row) for row in likeliest.tolist()]


def _with_labels(dataset: Dataset, rows: list[int], answers: list[str | None]) -> Dataset:
    labels, index = dataset.labels.copy(), {name: c for c, name in enumerate(dataset.classes)}
    taught = np.zeros(len(labels), bool) if dataset.taught is None else dataset.taught.copy()
    for row, answer in zip(rows, answers, strict=True):
        if answer:
            labels[row], taught[row] = index[answer], True
    return replace(dataset, labels=labels, taught=taught)
