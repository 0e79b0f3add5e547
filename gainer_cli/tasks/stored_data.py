"""The artifacts of the data set and of its split."""

from functools import cached_property
from pathlib import Path

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.loading import identify, load, reader_module
from gainer_cli.datasets.splits import make_split
from gainer_cli.errors import InputError
from gainer_cli.progress import collecting, note, warn
from gainer_cli.tasks.builder import Builder

# A command opens its data once for each fold or run, and should warn of it once.
_warned_of: set[Path] = set()


class StoredData(Builder):
    """What it says of the data set's shape comes from the manifest, and reads no file."""

    @cached_property
    def dataset(self) -> Artifact:
        def build(draft: Draft) -> Summary:
            with collecting() as messages:
                dataset = load(self.config.dataset, self.workspace)
            dataset.write(draft)
            said = {"notes": messages.notes, "warnings": messages.warnings}
            return dataset.statistics() | {kind: each for kind, each in said.items() if each}

        identity = identify(self.config.dataset, self.workspace)
        reader = [reader_module(self.config.dataset)]
        found = self.artifact("preprocess", self.named("data"), build, identity, modules=reader)
        if found.cached and found.path not in _warned_of:
            for message in found.summary.get("notes", ()):
                note(message)
            for warning in found.summary.get("warnings", ()):
                warn(f"When this data was first read: {warning}")
        _warned_of.add(found.path)
        return found

    @cached_property
    def split(self) -> Artifact:
        config = self.config

        def build(draft: Draft) -> Summary:
            split = make_split(self.open(), config.split, config.seed)
            split.write(draft)
            return split.sizes()

        settings = {"split": config.split, "seed": config.seed}
        inputs = {"dataset": self.dataset}
        return self.artifact("preprocess", self.named("split"), build, settings, inputs)

    def open(self) -> Dataset:
        """Anew, so that the large fields that a caller reads are not held on to."""
        return Dataset.open(self.dataset)

    def texts(self, field: str = "texts") -> list[str]:
        if not self.has(field):
            raise InputError(
                f"Data set '{self.config.dataset.name}' has no {field}, which these settings "
                "need. Choose other features, or another data set."
            )
        texts: list[str] = getattr(self.open(), field)
        return texts

    def has(self, field: str) -> bool:
        return field in self.dataset.summary["has"]

    def checksum(self, file: str) -> dict[str, object] | None:
        """For the key of an artifact that depends on one of the data set's files alone."""
        listed: dict[str, dict[str, object]] = self.dataset.manifest["files"]
        return listed.get(file)

    @property
    def size(self) -> int:
        return int(self.dataset.summary["rows"])

    @property
    def classes(self) -> int:
        return int(self.dataset.summary["classes"])

    @property
    def has_tags(self) -> bool:
        return "tags" in self.dataset.summary

    @property
    def has_training_rows(self) -> bool:
        return bool(self.split.summary["train"])
