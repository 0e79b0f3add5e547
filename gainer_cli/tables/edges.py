"""A graph's edges, as pairs of node ids: a table, or a list as NetworkX and SNAP write it."""

import re
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from zipfile import BadZipFile

import numpy as np
from scipy import sparse

from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import Edges
from gainer_cli.progress import note
from gainer_cli.tables.cells import plain_id
from gainer_cli.tables.decoding import decoded_lines
from gainer_cli.tables.delimited import head_of, read_delimited
from gainer_cli.tables.packed import Source
from gainer_cli.tables.reading import open_table
from gainer_cli.tables.specs import EXCEL, JSON, PARQUET, UNREADABLE, TableFormat
from gainer_cli.tables.table import Contents, Record, folded

ENDS = ("source", "target")
COMMENT_MARKS = "#%"
SPREADSHEET_ERROR = re.compile(r"\s*#(N/A|[A-Z/0]+[!?])")


def read_edges(
    path: Path, ids: Sequence[str], table_format: TableFormat, weight: str | None = None
) -> Edges:
    """Read the edges, whose ends are the columns `source` and `target`, or else the first two.

    `weight` is a column's name, or its number from 1.
    """
    index = {name: place for place, name in enumerate(ids)}
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file of edges.")
    if path.suffix == ".npz":
        return _of_matrix(path, len(ids), weighted=bool(weight))
    source = Source.of(path)
    if source.suffix in (*JSON, *PARQUET, *EXCEL, *UNREADABLE):
        with open_table(path, ENDS, replace(table_format, sheet=None)) as table:
            return _edges(path, (table.columns, table.records), index, weight)
    with closing(decoded_lines(source.checked().open(), table_format.encoding, str(path))) as lines:
        return _edges(path, _listed(lines, str(path), index, table_format), index, weight)


def _of_matrix(path: Path, nodes: int, weighted: bool) -> Edges:
    """Read an adjacency matrix, whose entry (i, j) leads from the i-th node to the j-th."""
    try:
        entries = sparse.coo_array(sparse.load_npz(path))
    except (OSError, ValueError, KeyError, EOFError, BadZipFile):
        raise InputError(f"{path} is not a file that scipy.sparse.save_npz wrote.") from None
    if entries.shape != (nodes, nodes):
        raise InputError(f"{path} is {entries.shape}. Give it a row and a column for each node.")
    if not (np.isfinite(entries.data) & (entries.data >= 0)).all():
        raise InputError(f"{path} has a negative or missing entry. Write numbers of 0 or more.")
    ends, values = np.column_stack([entries.row, entries.col]).astype(np.int64), entries.data
    if not (weighted or np.isin(values, (0, 1)).all()):
        note("The edges count alike. To weigh them by the matrix, add --edge-weight entries.")
    return Edges(ends, values.astype(np.float64)) if weighted else Edges(ends[values > 0])


def _edges(path: Path, contents: Contents, index: Mapping[str, int], weight: str | None) -> Edges:
    columns, records = contents
    names = [folded(name) for name in columns]
    named = [place for place, name in enumerate(names) if name]
    places = [names.index(end) for end in ENDS] if set(ENDS) <= set(names) else named[:2]
    if len(places) < 2:
        raise InputError(f"{path} needs two columns of node ids, such as source and target.")
    if any(plain_id(columns[place]) in index for place in places) and not set(ENDS) <= set(names):
        raise InputError(f"{path} starts with an edge. Add the header line source,target.")

    weights, weight_place = array("d"), _weight_place(path, names, weight)

    def ends() -> Iterator[int]:
        for count, (line, row) in enumerate(records):
            if weight_place is not None:
                weights.append(_weight("".join(row[weight_place : weight_place + 1]), path, line))
            elif not count and (place := _unused_number(row, places)) is not None:
                name = columns[place] if place < len(columns) else place + 1
                note(f"The edges count alike. To weigh them by a column, add --edge-weight {name}.")
            for place in places:
                node = index.get(row[place].strip())
                if node is None and (node := index.get(plain_id(row[place]))) is None:
                    raise InputError(
                        f"{path}, row {line}: there is no node '{row[place].strip()}'. "
                        "Add it to the nodes, or remove the edge."
                    )
                yield node

    pairs = np.fromiter(ends(), np.int64).reshape(-1, 2)
    return Edges(pairs, np.array(weights) if weight else None)


def _weight_place(path: Path, names: list[str], weight: str | None) -> int | None:
    if weight is None or folded(weight) in names:
        return None if weight is None else names.index(folded(weight))
    if weight.isdecimal() and int(weight) > len(ENDS):
        return int(weight) - 1
    raise InputError(
        f"{path} has no column '{weight}' for the edges' weights. Add it, or where a list has no "
        "header, give the column's number, as in --edge-weight 3."
    )


def _weight(cell: str, path: Path, line: int) -> float:
    with suppress(ValueError):
        if 0 <= (number := float(cell)) < np.inf:
            return number
    raise InputError(
        f"{path}, row {line}: '{cell}' is not a weight. Write a number of 0 or more, like 2.5."
    )


def _unused_number(row: list[str], places: list[int]) -> int | None:
    others = (place for place in range(max(places) + 1, len(row)))
    return next((place for place in others if re.fullmatch(r"\s*\d*\.?\d+\s*", row[place])), None)


def _listed(
    lines: Iterable[str], name: str, index: Mapping[str, int], fmt: TableFormat
) -> Contents:
    kept = _without_comments(lines, index)
    skipped, first = 0, next(kept, "")
    while first.isspace():
        skipped, first = skipped + 1, next(kept, "")
    head = [first, *head_of(kept)]
    filled = [line.partition("{")[0] for line in head if line.strip()]
    if not filled:
        if not skipped:
            raise InputError(f"{name} is empty. Name a file of edges.")
        return list(ENDS), iter(())
    # The options describe the nodes' file first, and this one may have another separator.
    sep = fmt.sep if fmt.sep and fmt.sep != " " and fmt.sep in "".join(filled) else None
    separated = sum(bool(set(line.strip()) & set(sep or "\t,;")) for line in filled)
    if 2 * separated < len(filled):
        rows = _split_at_spaces(enumerate(chain(head, kept), skipped + 1), name, fmt.quote)
        return _with_header(rows, index)
    cells = re.split("[\t,;]" if sep is None else re.escape(sep), first.strip())
    ends = [cell.strip().strip(fmt.quote) for cell in cells]
    # pandas calls unnamed columns 0 and 1, so a CSV file that starts with ids stays in doubt.
    bare = not fmt.header or skipped or "\t" in first
    header = not (bare and _is_edge(ends, index)) and (fmt.header or ends[:2] == list(ENDS))
    layout = replace(fmt, sep=sep, header=header)
    (columns, records), _ = read_delimited(["\n"] * skipped + head, kept, name, ENDS, layout)
    return columns if header else list(ENDS)[: len(columns)], records


def _without_comments(lines: Iterable[str], index: Mapping[str, int]) -> Iterator[str]:
    """Drop comment lines. Where ids start with the mark, as hashtags do, a space must follow it."""
    initials = {name[:1] for name in index}
    marks = tuple(f"{mark} " if mark in initials else mark for mark in COMMENT_MARKS)
    for line in lines:
        is_comment = line.lstrip().startswith(marks) or line.strip() in tuple(COMMENT_MARKS)
        yield "\n" if is_comment and not SPREADSHEET_ERROR.match(line) else line


def _split_at_spaces(lines: Iterable[tuple[int, str]], name: str, quote: str) -> Iterator[Record]:
    mark = re.escape(quote if len(quote) == 1 else "\0")
    cell = re.compile(rf"{mark}([^{mark}]*){mark}|(\S+)")
    for number, line in lines:
        row = [a or b for a, b in cell.findall(line)] if quote in line else line.split()
        if len(row) == 1:
            raise InputError(
                f"{name} needs two columns of node ids, such as source and target, and line "
                f"{number} has one. Check the line, or name the separator with --sep."
            )
        if row:
            yield number, row


def _with_header(rows: Iterator[Record], index: Mapping[str, int]) -> Contents:
    first = list(islice(rows, 1))
    if _is_edge(first[0][1], index):
        return list(ENDS), chain(first, rows)
    columns = first[0][1]
    return columns, ((line, row + [""] * (len(columns) - len(row))) for line, row in rows)


def _is_edge(cells: list[str], index: Mapping[str, int]) -> bool:
    """Whether the row is an edge and no header. An edge to a missing node is still an edge."""
    if set(ENDS) <= set(map(folded, cells)):
        return False
    ends = list(map(plain_id, cells[:2]))
    return any(end in index for end in ends) or all(map(str.isdecimal, ends))
