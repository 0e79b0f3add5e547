"""Feeds a table through a saved model, a chunk of rows at a time."""

import io
import sys
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from gainer_cli.datasets.dataset import UNLABELLED
from gainer_cli.errors import InputError
from gainer_cli.predicting.arriving import chunks_as_they_arrive
from gainer_cli.progress import bar, note
from gainer_cli.runtime.answering import Answers, Request
from gainer_cli.runtime.classifier import ROWS_AT_ONCE
from gainer_cli.runtime.columns import Column
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.runtime.predictor import Predictor
from gainer_cli.runtime.rows import Rows
from gainer_cli.saved.model import SavedModel
from gainer_cli.tables.cells import Cells
from gainer_cli.tables.output_files import STANDARD_STREAM
from gainer_cli.tables.packed import open_bytes
from gainer_cli.tables.reading import (
    holds_lines,
    open_lines,
    open_piped_table,
    open_table,
    starts_with_header,
)
from gainer_cli.tables.specs import InputSpec
from gainer_cli.tables.table import Chunk, Table, matching

EXPLAINED_ROWS_AT_ONCE = 256  # each row becomes up to 50 variants, one without each word

Answered = tuple[Chunk, Any, Answers]  # the table's rows, the predictor's, and its answers


@dataclass(frozen=True)
class Input:
    """An open table, and where in it a model finds its input."""

    table: Table
    spec: InputSpec
    of_nodes: bool
    piped: bool = False
    encoder: OnnxEncoder | None = None
    columns: list[Column] | None = None


def with_saved_columns(saved: SavedModel, spec: InputSpec) -> InputSpec:
    """Fill in the columns that the user did not name with those that the model was fitted on."""
    saved.require_texts_or_nodes()
    columns = saved.about.columns
    if spec.edges and not saved.on_nodes:
        raise InputError("--edges is for a model that was fitted with edges. Leave it out.")
    if spec.id and not saved.on_nodes:
        raise InputError("--id is for a graph model. Leave it out.")
    spec = replace(spec, features=matching(spec.features, columns.features, "The model"))
    for option in ("text", "features"):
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
) -> Input:
    encoder, columns = saved.exported_encoder(), saved.other_columns()
    return replace(_source(saved, file, given, more), encoder=encoder, columns=columns)


def _source(
    saved: SavedModel, file: Path | None, given: InputSpec, more: tuple[str, ...] = ()
) -> Input:
    """Open the input. With none at all, a model of a graph takes its nodes that had no label.

    Standard input and .txt files hold one text or node id a line, until a column or a separator is
    named.
    """
    spec = with_saved_columns(saved, given)
    wanted = [*([spec.id or ""] if saved.on_nodes else [*spec.text, *spec.features]), *more]
    tabular = bool(given.text or given.id or given.features or given.format.sep or more)
    tabular |= bool(spec.features) and not saved.on_nodes
    piped = False
    if file is None and saved.on_nodes:
        nodes = zip(saved.about.ids or (), saved.about.node_labels or (), strict=True)
        rows = [[name] for name, label in nodes if label == UNLABELLED]
        note(f"Predicting the {len(rows):,} node(s) that had no label. Name a file for others.")
        table = Table("the graph", ["id"], enumerate(rows, 1), io.BytesIO())
    elif file is None or file == STANDARD_STREAM:
        if sys.stdin.isatty():
            note("Reading standard input. End it with Ctrl-D.")
        # A buffered stream cannot be closed while a thread waits on it for the next line.
        stream = getattr(sys.stdin.buffer, "raw", sys.stdin.buffer)
        piped = not stream.seekable() or sys.stdin.isatty()
        if tabular:
            table = open_piped_table(stream, wanted, spec.format)
            return Input(table, spec, saved.on_nodes, piped)
        table = open_lines(stream, spec.format.encoding)
    elif (
        not tabular
        and holds_lines(file, spec.format.encoding)
        and not starts_with_header(file, wanted, saved.about.columns.label, spec.format)
    ):
        table = open_lines(open_bytes(file), spec.format.encoding, str(file))
    else:
        return Input(
            open_table(file, wanted, spec.format, only_wanted=bool(more) and not saved.on_nodes),
            spec,
            saved.on_nodes,
        )
    if saved.on_nodes:
        return Input(replace(table, columns=["id"]), replace(spec, id="id"), of_nodes=True)
    return Input(table, replace(spec, text=("text",)), False, piped)


def answered(
    source: Input, predictor: Predictor[Any], request: Request, explain: bool = False
) -> Iterator[Answered]:
    rows = _nodes(source) if source.of_nodes else _texts(source, explain)
    unrecognised = empty = cut = 0
    # A bar would draw over the answers while a pipe waits for its next line.
    with nullcontext() if source.piped else bar("Predicting") as advance:
        for chunk, given in rows:
            each = predictor.as_read(given)
            answers = predictor.answer(each, request, explain)
            empty += int(answers.empty.sum())
            unrecognised += int((~answers.scores.recognised & ~answers.empty).sum())
            cut += source.encoder.count_cut(each) if source.encoder else 0
            yield chunk, each, answers
            if advance:
                advance(len(chunk.rows))
    if empty:
        note(f"{empty:,} text(s) were empty, and got no class.")
    if unrecognised:
        note(f"{unrecognised:,} text(s) had no known word, and got the class prior.")
    if source.encoder and cut:
        note(source.encoder.describe_cuts(cut))


def _texts(source: Input, explain: bool) -> Iterator[tuple[Chunk, Rows]]:
    table, size = source.table, EXPLAINED_ROWS_AT_ONCE if explain else ROWS_AT_ONCE
    spec = source.spec
    positions = {name: table.position(name) for name in (*spec.text, *spec.features)}
    for chunk in chunks_as_they_arrive(table, size) if source.piped else table.chunks(size):
        cells = Cells.of_chunk(table, chunk, positions)
        cells.require_readable(source.columns or (), spec.features)
        yield chunk, cells.rows(spec.text, spec.features)


def _nodes(source: Input) -> Iterator[tuple[Chunk, Any]]:
    """Yield all the rows as one chunk, because new nodes may link to each other."""
    from gainer_cli.saved.node_scorer import NodeRows

    table, spec = source.table, source.spec
    described = [name for name in (*spec.text, *spec.features) if table.has(name)]
    positions = {name: table.position(name) for name in (spec.id or "", *described)}
    for chunk in table.chunks(sys.maxsize):
        yield chunk, NodeRows(Cells.of_chunk(table, chunk, positions), spec, source.columns)
