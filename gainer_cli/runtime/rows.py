"""The rows that a model of texts reads, and the one conversion of a cell's value to text.

Files, DataFrames, the server's JSON bodies and an exported wheel all pass through here, so a value
means the same wherever it comes from.
"""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any

import numpy as np

from .messages import may_hold_mail, new_message
from .tokenizer import whole_characters

DEFAULT_SEPARATOR, NO_TAG = ";", "-"
# How NumPy and pandas spell a value that is missing. pandas itself is not imported here.
MISSING = ("nan", "NaT", "<NA>")
# Unicode's white space, which ends at U+3000, and the invisible marks that editors leave behind.
BLANKS = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u2060\ufeff"


class Exact(str):
    """The text of a typed number such as 2.125, whose point cannot be a mark of thousands."""

    __slots__ = ()


@dataclass(frozen=True)
class Rows(Sequence[str]):
    """Texts with their other columns. As a sequence, it holds the texts.

    cells     for each other column that the model reads, a cell for each row
    vectors   [rows, size] of the user's own embeddings, which take the place of an encoder's
    parts     the columns that the texts were joined from, if there were several
    trimmed   whether `new_messages` made these rows
    in_full   whether their familiarity is wanted, for which even an easy text is encoded
    """

    texts: Sequence[str]
    cells: Sequence[Sequence[str]] = ()
    vectors: np.ndarray | None = None
    parts: Sequence[Sequence[str]] = ()
    trimmed: bool = False
    in_full: bool = False

    @classmethod
    def of(cls, texts: Iterable[Iterable[Any]], others: Iterable[Iterable[Any]] = ()) -> "Rows":
        """Convert columns of any values. Several columns of `texts` are joined by line breaks."""
        first, *more = map(as_texts, texts)
        lines = ("\n".join(filter(None, row)) for row in zip(first, *more, strict=True))
        joined = [
            whole_characters(text.replace("\r\n", "\n")) for text in (lines if more else first)
        ]
        return cls(joined, list(map(as_texts, others)), parts=[first, *more] if more else ())

    @classmethod
    def of_embeddings(cls, vectors: np.ndarray, others: Iterable[Iterable[Any]] = ()) -> "Rows":
        """Wrap embeddings. Each counts as a text of one word, and a row of zeros as empty."""
        texts = ["embedding" if row else "" for row in np.count_nonzero(vectors, axis=1).tolist()]
        return cls(texts, list(map(as_texts, others)), vectors)

    @classmethod
    def around(cls, texts: Sequence[str]) -> "Rows":
        return texts if isinstance(texts, Rows) else cls(texts)

    @property
    def empty(self) -> np.ndarray:
        """Mark the rows that have nothing visible in their text, nor in any other column."""
        blank = [[not cell.strip(BLANKS) for cell in each] for each in (self.texts, *self.cells)]
        return np.all(blank, axis=0) & (self.vectors is None)

    def new_messages(self) -> "Rows":
        """Return the rows with each mail cut to the visible text of its new message."""
        if self.trimmed or not any(map(may_hold_mail, self.texts)):
            return self
        texts = Rows.of([map(new_message, part) for part in self.parts or [self.texts]]).texts
        return replace(self, texts=texts, trimmed=True)

    def take(self, places: np.ndarray) -> "Rows":
        def taken(column: Sequence[str]) -> list[str]:
            return [column[place] for place in places.tolist()]

        cells, parts = (list(map(taken, each)) for each in (self.cells, self.parts))
        vectors = None if self.vectors is None else self.vectors[places]
        return replace(self, texts=taken(self.texts), cells=cells, vectors=vectors, parts=parts)

    def __len__(self) -> int:
        return len(self.texts)

    def __iter__(self) -> Iterator[str]:
        return iter(self.texts)

    def __getitem__(self, place: Any) -> Any:
        if not isinstance(place, slice):
            return self.texts[place]
        vectors = None if self.vectors is None else self.vectors[place]
        cells, parts = ([column[place] for column in each] for each in (self.cells, self.parts))
        return replace(self, texts=self.texts[place], cells=cells, vectors=vectors, parts=parts)


def as_texts(values: Iterable[Any]) -> list[str]:
    return [value if type(value) is str else as_text(value) for value in values]


def as_cells(columns: dict[str, list[Any]], separator: str) -> dict[str, list[Any]]:
    """Join the lists in these columns, for a table that cannot hold lists."""
    return {
        name: [separator.join(map(str, c)) if isinstance(c, list) else c for c in column]
        for name, column in columns.items()
    }


def as_text(value: object) -> str:
    """Return the same text for the same value in every format, so that labels and ids match."""
    match value:
        case str():
            return value
        case None:
            return ""
        case bytes():
            return value.decode(errors="replace")
        case list() | dict():
            return json.dumps(value, ensure_ascii=False, default=as_text)
        case np.datetime64():
            return as_text(value.astype("datetime64[us]").item())
    if (text := str(value)) in MISSING:
        return ""
    if isinstance(value, float | np.floating):
        return Exact(text) if text[-4:-3] == "." else text.removesuffix(".0")
    return text.removesuffix(" 00:00:00") if isinstance(value, datetime) else text
