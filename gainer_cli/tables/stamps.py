"""Tells a command's own untouched output from a file that may hold someone's work.

No content can show that a cell was corrected, so the evidence has to lie outside the table. The
last digits of the file's modification time hold a checksum of the command and the content. That
needs no second file, survives a move, and is lost with any edit.
"""

import hashlib
import os
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from gainer_cli.errors import InputError

# Windows keeps times in steps of 100 ns. A million steps move the time by under 0.1 s.
STEP_NANOSECONDS, STEPS = 100, 10**6
PERIOD_NANOSECONDS = STEP_NANOSECONDS * STEPS


@dataclass(frozen=True)
class Stamp:
    """`kind` names the output, such as "`gainer suggest`". With `force`, any file is replaced."""

    kind: str
    force: bool = False

    def require_replaceable(self, path: Path) -> None:
        if self.force or not path.is_file() or not (status := path.stat()).st_size:
            return
        if status.st_mtime_ns % PERIOD_NANOSECONDS != self._checksum(path):
            raise InputError(
                f"{path} exists and is not the untouched output of {self.kind}, so it may hold "
                "work such as typed labels. Name another file, or add --force to replace it."
            )

    def apply(self, path: Path) -> None:
        with suppress(OSError):  # without its stamp, the file is merely not replaced unasked
            checksum, now = self._checksum(path), time.time_ns()
            os.utime(path, ns=(now, now - (now - checksum) % PERIOD_NANOSECONDS))

    def _checksum(self, path: Path) -> int:
        with path.open("rb") as file:
            digest = hashlib.file_digest(file, lambda: hashlib.sha256(self.kind.encode()))
        # Never 0, which every file has where the file system keeps whole seconds.
        return (1 + int(digest.hexdigest(), 16) % (STEPS - 1)) * STEP_NANOSECONDS
