"""Appends the served texts and their answers to a JSON Lines file, for `drift` and `suggest`."""

import json
import os
import stat
from collections.abc import Sequence
from datetime import UTC, datetime
from pathlib import Path
from threading import Lock

from gainer_cli.errors import InputError
from gainer_cli.progress import warn
from gainer_cli.runtime.classifier import Answer
from gainer_cli.runtime.rows import Rows
from gainer_cli.saved.model import SavedModel

SUFFIXES = (".jsonl", ".ndjson")


class Log:
    """The file is opened for each request, so it may be moved away while the server runs."""

    def __init__(self, file: Path, model: Path) -> None:
        if file.suffix.lower() not in SUFFIXES:
            raise InputError(
                f"The log is JSON Lines. End its name with .jsonl, and not {file.name}."
            )
        if file.resolve().is_relative_to(model.resolve()):
            raise InputError(f"{file} is inside the model's folder. Write it elsewhere.")
        self._file, self._lock, self._is_failing = file, Lock(), False
        self._append(b"")

    def add(self, saved: SavedModel, rows: Rows, answers: Sequence[Answer]) -> None:
        """Write each text under the names that the model was fitted on. A failure is only told."""
        columns, time = saved.about.columns, datetime.now(UTC).isoformat(timespec="seconds")
        lines = []
        for answer, text, *cells in zip(answers, rows, *rows.cells, strict=True):
            read = dict.fromkeys(columns.text, "") | {columns.text[0]: text}
            read |= zip(columns.features, cells, strict=False)
            lines.append(json.dumps(read | {"time": time} | answer | read, ensure_ascii=False))
        with self._lock:
            try:
                self._append("".join(f"{line}\n" for line in lines).encode(errors="replace"))
                self._is_failing = False
            except OSError as error:
                if not self._is_failing:
                    warn(f"Cannot write to {self._file}: {error.strerror}. Answers go unlogged.")
                self._is_failing = True

    def _append(self, content: bytes) -> None:
        """Only the owner may read a new log. A write that fails leaves no part of a line."""
        flags = os.O_WRONLY | os.O_APPEND | os.O_CREAT
        with os.fdopen(os.open(self._file, flags, stat.S_IRUSR | stat.S_IWUSR), "ab", 0) as file:
            size, rest = os.fstat(file.fileno()).st_size, memoryview(content)
            try:
                while rest:
                    rest = rest[file.write(rest) :]
            except OSError:
                file.truncate(size)
                raise
