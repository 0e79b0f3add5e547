"""`predict` writes the input's columns, then `predicted` and `confidence`, row for row."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from itertools import chain
from operator import add
from pathlib import Path
from typing import Any

from gainer_cli.predicting.drift import Watch, in_two_lines
from gainer_cli.predicting.explaining import Explainer
from gainer_cli.predicting.table_input import answered, open_input
from gainer_cli.predicting.workers import predictor_on
from gainer_cli.progress import collecting, note
from gainer_cli.runtime.answering import Request, TagAnswering
from gainer_cli.runtime.rows import as_cells
from gainer_cli.saved.model import SavedModel
from gainer_cli.tables.output_files import STANDARD_STREAM, checked_output, renamed
from gainer_cli.tables.packed import Source
from gainer_cli.tables.specs import EXCEL, JSON, PARQUET, InputSpec, TableFormat
from gainer_cli.tables.table import Table
from gainer_cli.tables.writing import Output, write_table

OBJECTS_BETWEEN_COLLECTIONS = 200_000  # more than a chunk's rows make; Python's own is 700
# Fewer texts say nothing of drift, and more would slow the fast model for little.
FEWEST_WATCHED, ROWS_WATCHED = 30, 5000


def predict(
    folder: Path,
    file: Path | None,
    spec: InputSpec,
    request: Request,
    output: Output,
    explain: bool = False,
    jobs: int = 1,
) -> None:
    output = checked_output(output, [file or STANDARD_STREAM, *filter(None, [spec.edges])], folder)
    saved = SavedModel.open(folder)
    explainer = Explainer(saved, output.holds_lists) if explain else None
    added = [*saved.answering.column_names(request), *(explainer.names if explainer else ())]
    spec = replace(spec, format=replace(spec.format, blank_rows=not saved.on_nodes))
    source = open_input(saved, file, spec)
    watch = Watch(saved, ROWS_WATCHED) if saved.baseline else None
    with source.table, predictor_on(saved, jobs) as predictor, _collecting_rarely():
        results = answered(source, predictor, request, explain)
        # Most mistakes show in the first rows. Meet them before anything is written.
        first = [next(results, None)]
        names = [*renamed(source.table.columns, added), *added]
        like = replace(source.table.layout, header=True) if output.file else TableFormat()
        schema = _schema(saved, source.table, file, spec, output)
        with write_table(output, names, like, schema) as write:
            for chunk, rows, answers in chain(filter(None, first), results):
                if watch is not None:
                    watch.add(rows, answers)
                columns = answers.columns(saved.classes, "")
                if isinstance(saved.answering, TagAnswering) and not output.holds_lists:
                    columns = as_cells(columns, saved.answering.separator)
                columns |= explainer.columns(predictor, rows, answers) if explainer else {}
                more = map(list, zip(*columns.values(), strict=True))
                write(list(map(add, map(output.cells_of, chunk.rows), more)))
    if watch is not None and len(watch) >= FEWEST_WATCHED:
        # A text that leaves early is not encoded, and counts as familiar.
        at_least = bool(saved.about.early_share) and not saved.answering.reads_signals(request)
        for line in in_two_lines(watch.drift(), at_least):
            note(line)


def _schema(
    saved: SavedModel, table: Table, file: Path | None, spec: InputSpec, output: Output
) -> Any:
    """Return the input's types for Parquet. JSON and workbooks are read once more to find them."""
    if output.suffix not in PARQUET or table.schema is not None:
        return table.schema
    if not (file and file.is_file() and Source.of(file).suffix in (*JSON, *EXCEL)):
        return None
    from gainer_cli.tables.parquet_writing import schema_of

    with collecting(shown=False), open_input(saved, file, spec).table as again:
        return schema_of(again)


@contextmanager
def _collecting_rarely() -> Iterator[None]:
    """Spare Python from searching a chunk's rows for cycles again and again. They hold none."""
    usual = gc.get_threshold()
    gc.set_threshold(OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*usual)
