"""Feeds a table through a saved model, a chunk of rows at a time."""

import io
import sys
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from gainer_cli.classifier.saved_model import Prediction, SavedModel
from gainer_cli.config.user_data import InputSpec
from gainer_cli.datasets.dataset import UNLABELLED
from gainer_cli.datasets.readers.user_table import Cells
from gainer_cli.datasets.tables import Chunk, Table, open_lines, open_piped_table, open_table
from gainer_cli.errors import InputError
from gainer_cli.progress import bar, note

STANDARD_STREAM = Path("-")


def with_saved_columns(saved: SavedModel, spec: InputSpec) -> InputSpec:
    """Columns that are not named are those that the model was fitted on."""
    columns = saved.about.columns
    if spec.edges and not saved.on_nodes:
        raise InputError("--edges is for a model that was fitted with edges. Leave it out.")
    if (spec.id or spec.features) and not saved.on_nodes:
        raise InputError("--id and --features are for a graph model. Leave them out.")
    for option in ("text", "features") if saved.on_nodes else ():
        given, fitted = len(getattr(spec, option)), len(getattr(columns, option))
        if given and given != fitted and not (option == "text" and fitted):
            raise InputError(f"The model was fitted on {fitted} --{option} column(s), not {given}.")
    # Numbers saved from a file without a header must not cost this file its first row.
    header = spec.format.header and (columns.header or bool(spec.text or spec.id))
    return replace(
        spec,
        text=spec.text or columns.text,
        id=spec.id or columns.id,
        features=spec.features or columns.features,
        format=replace(spec.format, header=header),
    )


def open_input(
    saved: SavedModel, file: Path | None, given: InputSpec, more: tuple[str, ...] = ()
) -> tuple[Table, InputSpec]:
    """Standard input and .txt files hold one text, or one node id, a line, until a column or a
    separator is named. With no input at all, a graph model takes its nodes that had no label.
    """
    spec = with_saved_columns(saved, given)
    wanted = [*([spec.id or ""] if saved.on_nodes else spec.text), *more]
    tabular = bool(given.text or given.id or given.features or given.format.sep or more)
    if file is None and saved.on_nodes:
        nodes = zip(saved.about.ids or (), saved.about.node_labels or (), strict=True)
        rows = [[name] for name, label in nodes if label == UNLABELLED]
        note(f"Predicting the {len(rows):,} node(s) that had no label. Name a file for others.")
        table = Table("the graph", ["id"], enumerate(rows, 1), io.BytesIO())
    elif file is None or file == STANDARD_STREAM:
        if sys.stdin.isatty():
            note("Reading standard input. End it with Ctrl-D.")
        if tabular:
            return open_piped_table(sys.stdin.buffer, wanted, spec.format), spec
        table = open_lines(sys.stdin.buffer, spec.format.encoding)
    elif file.suffix.lower() == ".txt" and file.is_file() and not tabular:
        table = open_lines(file.open("rb"), spec.format.encoding)
    else:
        return open_table(file, wanted, spec.format), spec
    if saved.on_nodes:
        return replace(table, columns=["id"]), replace(spec, id="id")
    return table, replace(spec, text=("text",))


def predictions(
    saved: SavedModel, table: Table, spec: InputSpec, rows_at_once: int
) -> Iterator[tuple[Chunk, Prediction]]:
    """Missing columns are refused here, before the first row is read."""
    if saved.on_nodes:
        described = [name for name in (*spec.text, *spec.features) if _has(table, name)]
        return _nodes(saved, table, spec, [spec.id or "", *described])
    positions = {name: table.position(name) for name in spec.text}
    return _texts(saved, table, spec, positions, rows_at_once)


def _texts(
    saved: SavedModel, table: Table, spec: InputSpec, positions: dict[str, int], rows_at_once: int
) -> Iterator[tuple[Chunk, Prediction]]:
    unrecognised = 0
    with bar("Predicting") as advance:
        for chunk in table.chunks(rows_at_once):
            prediction = saved.predict_texts(_cells(table, chunk, positions).texts(spec.text))
            unrecognised += int((~prediction.recognised).sum())
            yield chunk, prediction
            advance(len(chunk.rows))
    if unrecognised:
        note(f"{unrecognised:,} text(s) were empty or had no known word, and got the class prior.")


def _nodes(
    saved: SavedModel, table: Table, spec: InputSpec, names: list[str]
) -> Iterator[tuple[Chunk, Prediction]]:
    """New nodes may link to each other, so they are all read at once."""
    from gainer_cli.classifier.nodes import predict_nodes

    positions = {name: table.position(name) for name in names}
    return (
        (chunk, predict_nodes(saved, _cells(table, chunk, positions), spec))
        for chunk in table.chunks(sys.maxsize)
    )


def _cells(table: Table, chunk: Chunk, positions: dict[str, int]) -> Cells:
    columns = {name: [row[place] for row in chunk.rows] for name, place in positions.items()}
    return Cells(table.name, columns, chunk.lines)


def _has(table: Table, name: str) -> bool:
    try:
        return table.position(name) >= 0
    except InputError:
        return False
