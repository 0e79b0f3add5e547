"""`predict`: the input's columns, then `predicted` and `confidence`, row for row."""

import gc
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import Any

from gainer_cli.classifier.explain import Explainer
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.classifier.table_input import STANDARD_STREAM, answered, open_input
from gainer_cli.classifier.workers import predictor_on
from gainer_cli.config.user_data import InputSpec
from gainer_cli.datasets.tables import write_table
from gainer_cli.datasets.tables.reading import JSON, PARQUET
from gainer_cli.datasets.tags import as_cells
from gainer_cli.errors import InputError
from gainer_cli.progress import note
from gainer_cli.runtime.answering import Answering, Request, TagAnswering

OBJECTS_BETWEEN_COLLECTIONS = 200_000


@dataclass(frozen=True)
class Output:
    """No `file` is standard output."""

    file: Path | None = None
    explain: bool = False
    safe_cells: bool = False


def predict(
    folder: Path, file: Path | None, spec: InputSpec, request: Request, out: Output, jobs: int = 1
) -> None:
    output = checked_output(
        out.file, [file or STANDARD_STREAM, *filter(None, [spec.edges])], folder
    )
    saved = SavedModel.open(folder)
    explainer = Explainer(saved, holds_lists(output)) if out.explain else None
    added = [*saved.answering.column_names(request), *(explainer.names if explainer else ())]
    source = open_input(saved, file, spec)
    with source.table, predictor_on(saved, jobs) as predictor, _collecting_rarely():
        results = answered(source, predictor, request, out.explain)
        # Most mistakes show in the first rows. Meet them before anything is written.
        first = [next(results, None)]
        with write_table(
            output, [*renamed(source.table.columns, added), *added], out.safe_cells
        ) as write:
            for chunk, rows, answers in chain(filter(None, first), results):
                columns = for_file(answers.columns(saved.classes, ""), output, saved.answering)
                columns |= explainer.columns(predictor, rows, answers) if explainer else {}
                write(list(zip(*zip(*chunk.rows, strict=True), *columns.values(), strict=True)))


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """A chunk's rows hold no cycles, and Python would search them for some many times over."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)


def for_file(
    columns: dict[str, list[Any]], file: Path | None, answering: Answering
) -> dict[str, list[Any]]:
    """Tags stay lists where the format has lists."""
    if not isinstance(answering, TagAnswering) or holds_lists(file):
        return columns
    return as_cells(columns, answering.separator)


def holds_lists(file: Path | None) -> bool:
    return file is not None and file.suffix.lower() in (*JSON, *PARQUET)


def renamed(columns: list[str], added: list[str]) -> list[str]:
    """An input column never hides one of ours, as when an earlier output is predicted again."""
    names = []
    for name in columns:
        kept = name
        while kept in added or (kept != name and kept in columns):
            kept = f"input_{kept}"
        if kept != name:
            note(f"The input's column '{name}' is written as '{kept}'.")
        names.append(kept)
    return names


def checked_output(
    output: Path | None, inputs: list[Path], folder: Path | None = None
) -> Path | None:
    """The file to write, or None for standard output. `folder` is the model's."""
    if output is None or output == STANDARD_STREAM:
        return None
    if output.is_dir():
        raise InputError(f"{output} is a folder. Name a file to write.")
    if folder and output.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{output} is inside the model's folder. Write it elsewhere.")
    if output.is_file() and any(_is_same_file(output, each) for each in inputs):
        raise InputError(f"{output} is the input file. Give it another name.")
    return output


def _is_same_file(output: Path, source: Path) -> bool:
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if source == STANDARD_STREAM else source.stat()
        return os.path.samestat(status, output.stat())
    return False
