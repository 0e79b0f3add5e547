"""A folder for each class, with a file for each text."""

from collections.abc import Iterator
from pathlib import Path

from gainer_cli.errors import InputError
from gainer_cli.progress import warn
from gainer_cli.tables.bounds import LONGEST_CELL
from gainer_cli.tables.decoding import decoded
from gainer_cli.tables.packed import ARCHIVES, PACKED, Source, is_system_file
from gainer_cli.tables.table import Contents, Place, Record

NOT_TEXTS = (
    *(".csv", ".tsv", ".jsonl", ".ndjson", ".parquet", ".pq", ".xlsx", ".xlsm", ".xls"),
    *(".pdf", ".docx", ".doc", ".png", ".jpg", ".jpeg", *PACKED, *ARCHIVES),
)


def text_files(folder: Path) -> list[Path]:
    """Return the files of the class folders, or else the folder's own unlabelled files."""
    entries = _entries(folder)
    classes = [entry for entry in entries if entry.is_dir()]
    files = [file for each in classes for file in _entries(each)] if classes else entries
    for file in files:
        if file.is_dir():
            raise InputError(
                f"{file.parent} holds the folder {file.name}, where texts belong. Name the "
                "folder that has one folder for each class, with one file for each text."
            )
        if file.suffix.lower() in NOT_TEXTS:
            raise InputError(
                f"{folder} is a folder, and {file} is not a plain text. Name a table itself, "
                "or a folder that has one folder for each class, with one file for each text."
            )
    if not files:
        raise InputError(
            f"{folder} is a folder that holds no text. Name a table or another folder."
        )
    return files


def read_class_folders(folder: Path, encoding: str) -> Contents:
    files = text_files(folder)
    loose = [entry.name for entry in _entries(folder) if not entry.is_dir()]
    if loose and files[0].parent != folder:
        warn(
            f"Left out {len(loose):,} file(s) of {folder} in no class's folder, such as {loose[0]}."
        )

    def records() -> Iterator[Record]:
        for number, file in enumerate(files, 1):
            name = file.relative_to(folder).as_posix().encode(errors="replace").decode()
            label = name.rpartition("/")[0]
            yield Place(number, f"({name})"), [name, _text(file, encoding), label]

    return ["file", "text", "label"], records()


def _entries(folder: Path) -> list[Path]:
    return sorted(entry for entry in folder.iterdir() if not is_system_file(entry.name))


def _text(file: Path, encoding: str) -> str:
    with decoded(Source.of(file).open(), encoding, str(file)) as stream:
        text = stream.read(LONGEST_CELL + 1)
    if len(text) > LONGEST_CELL:
        raise InputError(
            f"{file} has more than {LONGEST_CELL:,} characters, which is the limit. Split it."
        )
    return text.removeprefix("\ufeff").rstrip("\r\n")
