"""`predict`: the input's columns, then `predicted` and `confidence`, row for row."""

import os
import sys
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from gainer_cli.classifier.explain import explain
from gainer_cli.classifier.saved_model import Prediction, SavedModel
from gainer_cli.classifier.table_input import STANDARD_STREAM, open_input, predictions
from gainer_cli.config.user_data import InputSpec
from gainer_cli.datasets.tables import write_table
from gainer_cli.errors import InputError
from gainer_cli.progress import note

ROWS_AT_ONCE = 8192
EXPLAINED_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class Answers:
    top_k: int = 1
    threshold: float = 0.0
    explain: bool = False


def predict(
    folder: Path, file: Path | None, spec: InputSpec, answers: Answers, output: Path | None
) -> None:
    output = None if output == STANDARD_STREAM else output
    _check_output(output, folder, [file or STANDARD_STREAM, *filter(None, [spec.edges])])
    saved = SavedModel(folder)
    top_k = min(answers.top_k, len(saved.classes))
    suffixes = ["", *(f"_{rank}" for rank in range(2, top_k + 1))]
    added = [f"{name}{suffix}" for suffix in suffixes for name in ("predicted", "confidence")]
    added += ["explanation", "radius"] if answers.explain else []

    table, spec = open_input(saved, file, spec)
    with table:
        size = EXPLAINED_ROWS_AT_ONCE if answers.explain else ROWS_AT_ONCE
        results = predictions(saved, table, spec, size)
        # Most mistakes show in the first rows. Meet them before anything is written.
        first = [next(results, None)]
        with write_table(output, [*_renamed(table.columns, added), *added]) as write:
            for chunk, prediction in chain(filter(None, first), results):
                cells = _ranked(prediction, saved.classes, top_k, answers.threshold)
                more = explain(saved, prediction) if answers.explain else [[]] * len(cells)
                write([[*a, *b, *c] for a, b, c in zip(chunk.rows, cells, more, strict=True)])


def _ranked(
    prediction: Prediction, classes: list[str], top_k: int, threshold: float
) -> list[list[str | float]]:
    chances = prediction.probabilities
    order = (
        np.argsort(-chances, kind="stable")[:, :top_k] if top_k > 1 else chances.argmax(1)[:, None]
    )
    confidence = np.take_along_axis(chances, order, axis=1).round(4)
    names = np.where(confidence >= threshold, np.array(classes, dtype=object)[order], "")
    return np.stack([names, confidence.astype(object)], axis=2).reshape(len(order), -1).tolist()


def _renamed(columns: list[str], added: list[str]) -> list[str]:
    """An input column never hides one of ours, as when an earlier output is predicted again."""
    renamed = []
    for name in columns:
        kept = name
        while kept in added or (kept != name and kept in columns):
            kept = f"input_{kept}"
        if kept != name:
            note(f"The input's column '{name}' is written as '{kept}'.")
        renamed.append(kept)
    return renamed


def _check_output(output: Path | None, folder: Path, inputs: list[Path]) -> None:
    if output is None:
        return
    if output.is_dir():
        raise InputError(f"{output} is a folder. Give -o the name of a file.")
    if output.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{output} is inside the model's folder. Write it elsewhere.")
    if output.is_file() and any(_is_same_file(output, each) for each in inputs):
        raise InputError(f"{output} is the input file. Give -o another name.")


def _is_same_file(output: Path, source: Path) -> bool:
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if source == STANDARD_STREAM else source.stat()
        return os.path.samestat(status, output.stat())
    return False
