"""A file's bytes, unpacked if its suffix says that it is compressed."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path, PurePosixPath
from typing import BinaryIO, cast

from gainer_cli.errors import InputError
from gainer_cli.progress import bar
from gainer_cli.tables.bounds import BYTES_PER_ROW, expands_too_far, unpacked_limit

CODECS = {".gz": "gzip", ".gzip": "gzip", ".bz2": "bz2", ".xz": "lzma"}
PACKED = (*CODECS, ".zst", ".zip")
ARCHIVES = (".tar", ".tgz", ".7z", ".rar")
BLOCK_BYTES = 2**20


@dataclass(frozen=True)
class Source:
    """`suffix` is that of the table inside."""

    path: Path
    suffix: str
    opener: Callable[[], BinaryIO]
    packed: bool = False

    @classmethod
    def of(cls, path: Path) -> "Source":
        suffix, inner = path.suffix.lower(), Path(path.stem).suffix.lower()
        if suffix in ARCHIVES or (suffix in PACKED and inner in (*ARCHIVES, *PACKED)):
            raise InputError(f"{path} is an archive. Unpack it first.")
        plain = cls(path, suffix, lambda: path.open("rb"))
        if suffix not in PACKED:
            return plain
        with plain.open() as stream:
            # pandas suggests the name x.parquet.gzip for a file whose columns are compressed.
            if stream.read(4) == b"PAR1":
                return cls(path, ".parquet", plain.opener)
        if suffix == ".zip":
            member = _only_member(path)
            inner = PurePosixPath(member).suffix.lower()
            return cls(path, inner, partial(_open_member, path, member), packed=True)
        return cls(path, inner, partial(_open_compressed, path, suffix), packed=True)

    def open(self) -> BinaryIO:
        try:
            return self.opener()
        except OSError as error:
            raise InputError(
                f"Cannot read {self.path}: {error.strerror}. Check the path."
            ) from error

    def checked(self) -> "Source":
        """Unpack the file once, so that damage and size are refused before any row is read."""
        if not self.packed:
            return self
        left = unpacked_limit(self.path.stat().st_size)
        try:
            with self.opener() as stream, bar(f"Checking {self.path.name}, MB") as advance:
                while left >= 0 and (block := stream.read(BLOCK_BYTES)):
                    rows = max((block.count(m) for m in b"\n\r{[" if m in block), default=0)
                    left -= len(block) + BYTES_PER_ROW * rows
                    advance()
        except Exception as error:  # each codec has errors of its own
            raise _damaged(self.path) from error
        if left < 0:
            raise expands_too_far(str(self.path), "unpack it first")
        return self


def open_bytes(path: Path) -> BinaryIO:
    return Source.of(path).checked().open()


def _open_compressed(path: Path, suffix: str) -> BinaryIO:
    if suffix in CODECS:
        return cast(BinaryIO, import_module(CODECS[suffix]).open(path, "rb"))
    import pyarrow as pa

    return io.BufferedReader(pa.CompressedInputStream(str(path), "zstd"))


def _only_member(path: Path) -> str:
    import zipfile

    try:
        with zipfile.ZipFile(path) as archive:
            names = [each.filename for each in archive.infolist() if not each.is_dir()]
    except (zipfile.BadZipFile, NotImplementedError, ValueError) as error:
        raise _damaged(path) from error
    names = [name for name in names if not any(map(is_system_file, name.split("/")))]
    if len(names) != 1:
        raise InputError(f"{path} holds {len(names):,} files, not one table. Unpack it first.")
    return names[0]


def _open_member(path: Path, member: str) -> BinaryIO:
    import zipfile

    with zipfile.ZipFile(path) as archive:  # the member keeps the file open
        return cast(BinaryIO, archive.open(member))


def is_system_file(name: str) -> bool:
    hidden = name.startswith(".") and name != "."
    return hidden or name.lower() in ("__macosx", "thumbs.db", "desktop.ini")


def _damaged(path: Path) -> InputError:
    return InputError(
        f"{path} is damaged, cut short, has a password, or is not a {path.suffix} file. "
        "Copy it again, or unpack it first."
    )
