"""How each model and reader behaves today, by which the ledger notices a change of code.

A hash of the source would change at each refactoring. It serves here only to say when a fingerprint
has to be taken again, and `fingerprints.json` keeps the last ones so that this is seldom.
"""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, fields, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from gainer_cli.artifacts.code import code_of
from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.loading import identify, load, reader_module
from gainer_cli.datasets.splits import make_split
from gainer_cli.errors import GainerError
from gainer_cli.experiments.ledger import probe
from gainer_cli.experiments.ledger.records import Fingerprint
from gainer_cli.experiments.ledger.settings_line import changed_settings
from gainer_cli.models.registry import modules_of
from gainer_cli.progress import collecting, note
from gainer_cli.reports.saving import write_text

FILE = "fingerprints.json"
DIGITS = 12


@dataclass
class Fingerprints:
    folder: Path
    workspace: Workspace

    def __post_init__(self) -> None:
        file = self.folder / FILE
        self._kept: dict[str, Any] = json.loads(file.read_bytes()) if file.exists() else {}
        self._today: dict[str, Any] = {}

    def of(self, config: RunConfig) -> Fingerprint:
        return Fingerprint(self._of_model(config) or [], self._of_reader(config) or "")

    def save(self) -> None:
        lines = (f" {json.dumps(name)}: {json.dumps(kept)}" for name, kept in self._kept.items())
        write_text(self.folder / FILE, "{\n" + ",\n".join(sorted(lines)) + "\n}\n")

    def _of_model(self, config: RunConfig) -> list[float] | None:
        task, model, config_dir = config.task, config.model.name, self.workspace.config_dir

        def source() -> object:
            modules = [probe.__name__, f"gainer_cli.tasks.{task}", *modules_of(config.model)]
            settings = changed_settings(probe.probe_config(task, model, config_dir))
            return code_of(modules).digest, settings

        def take() -> list[float]:
            note(f"Checking with a tiny run whether {model} behaves as the ledger has it")
            scratch = Workspace(Path(self._scratch.name), mirror=None, config_dir=config_dir)
            with collecting(shown=False):
                return probe.probe_scores(task, model, scratch)

        scores: list[float] | None = self._current(f"model {model} on {task}", source, take)
        return scores

    def _of_reader(self, config: RunConfig) -> str | None:
        """Hash the rows and their first split. Only data that is at hand is read."""
        downloads = str(self.workspace.data_dir / "downloads")
        workspace = replace(self.workspace, mirror=self.workspace.mirror or downloads)

        def source() -> object:
            modules = [reader_module(config.dataset), load.__module__, make_split.__module__]
            return code_of(modules).digest, identify(config.dataset, workspace)

        def take() -> str:
            with collecting(shown=False):
                dataset = load(config.dataset, workspace)
                split = make_split(dataset, config.split, 0)
            held = [
                (f.name, getattr(each, f.name)) for each in (dataset, split) for f in fields(each)
            ]
            return hash_value([(n, v) for n, v in held if v is not None and n != "source"])[:DIGITS]

        settings = (
            w for w in changed_settings(config).split() if w.startswith(("dataset", "split"))
        )
        name = f"reader {config.dataset.name} {hash_value(list(settings))[:6]}"
        digest: str | None = self._current(name, source, take)
        return digest

    def _current(self, name: str, source: Callable[[], object], take: Callable[[], Any]) -> Any:
        """Return the kept value unless its source has changed and it can be taken again here."""
        if name not in self._today:
            with suppress(GainerError):  # a library or a file is not at hand
                digest = hash_value(source())[:DIGITS]
                if self._kept.get(name, {}).get("source") != digest:
                    self._kept[name] = {"source": digest, "value": take()}
            self._today[name] = self._kept.get(name, {}).get("value")
        return self._today[name]

    @cached_property
    def _scratch(self) -> TemporaryDirectory[str]:
        return TemporaryDirectory(prefix="gainer-")
