"""Keeps a language model's replies as they arrive, so that none is paid for twice."""

import json
import stat
from contextlib import suppress
from pathlib import Path
from threading import Lock

from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.artifacts.outputs import keep_out_of_git
from gainer_cli.artifacts.store import KEY_LENGTH


class Replies(dict[str, str | None]):
    """Maps a prompt's hash to its reply, which may quote a text and so is private."""

    def __init__(self, outputs: Path, model: str) -> None:
        keep_out_of_git(outputs)
        folder = outputs / "llm" / f"replies-{hash_value(model)[:KEY_LENGTH]}"
        folder.mkdir(stat.S_IRWXU, parents=True, exist_ok=True)
        self._file, self._lock = folder / "replies.jsonl", Lock()
        for line in self._file.read_bytes().splitlines() if self._file.exists() else ():
            with suppress(ValueError):  # a killed run may leave part of a line
                self.update([json.loads(line)])

    def add(self, key: str, reply: str | None) -> None:
        with self._lock, self._file.open("a", encoding="ascii") as file:
            file.write(f"\n{json.dumps([key, reply])}")
            self[key] = reply
