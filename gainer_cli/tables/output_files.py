"""Checks a command's output file before any work starts, and names the columns that it gets."""

import os
import sys
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from gainer_cli.errors import InputError
from gainer_cli.progress import note
from gainer_cli.tables.destination import is_stream
from gainer_cli.tables.writing import Output

STANDARD_STREAM = Path("-")


def checked_output(output: Output, inputs: list[Path], folder: Path | None = None) -> Output:
    """Return the output, with no file for standard output. `folder` is the model's."""
    if (file := output.file) is None or file == STANDARD_STREAM:
        return replace(output, file=None)
    if file.is_dir():
        raise InputError(f"{file} is a folder. Name a file to write.")
    if folder and file.resolve().is_relative_to(folder.resolve()):
        raise InputError(f"{file} is inside the model's folder. Write it elsewhere.")
    if file.is_file() and any(_is_same_file(file, each) for each in inputs):
        raise InputError(f"{file} is the input file. Give it another name.")
    if output.stamp and not is_stream(file):
        output.stamp.require_replaceable(file)
    return output


def renamed(columns: list[str], added: list[str]) -> list[str]:
    """Rename the input's columns that would hide ours, as when an output is predicted again."""
    names = []
    for name in columns:
        kept = name
        while kept in added or (kept != name and kept in columns):
            kept = f"input_{kept}"
        if kept != name:
            note(f"The input's column '{name}' is written as '{kept}'.")
        names.append(kept)
    return names


def _is_same_file(output: Path, source: Path) -> bool:
    with suppress(OSError):
        status = os.fstat(sys.stdin.fileno()) if source == STANDARD_STREAM else source.stat()
        return os.path.samestat(status, output.stat())
    return False
