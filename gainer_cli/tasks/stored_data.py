"""The artifacts of the data set and of its split."""

from dataclasses import fields
from functools import cached_property

from gainer_cli.artifacts.code import code_of
from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.artifacts.store import Artifact, Draft, Store, Summary
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.loading import identify, load, reader_module
from gainer_cli.datasets.splits import make_split
from gainer_cli.errors import InputError
from gainer_cli.tasks.builder import Builder


def store_dataset(dataset: Dataset, store: Store) -> Artifact:
    """Make the user's own rows an artifact, from which every stage and worker process reads."""

    def build(draft: Draft) -> Summary:
        dataset.write(draft)
        return dataset.statistics()

    content = {each.name: getattr(dataset, each.name) for each in fields(Dataset)}
    content["cells"] = list((dataset.cells or {}).items())  # the order of the columns counts
    return store.get(
        "preprocess",
        "file-data",
        build,
        code=code_of([Dataset.__module__]),
        settings={"content": hash_value(content | {"source": None})},
        inputs={},
        private=not (dataset.source and dataset.source.is_public),
    )


class StoredData(Builder):
    """What it says of the data set's shape comes from the manifest, and reads no file."""

    @cached_property
    def dataset(self) -> Artifact:
        if self.own:
            return self.own

        def build(draft: Draft) -> Summary:
            dataset = load(self.config.dataset, self.workspace)
            dataset.write(draft)
            return dataset.statistics()

        identity = identify(self.config.dataset, self.workspace)
        reader = [reader_module(self.config.dataset)]
        return self.artifact("preprocess", self.named("data"), build, identity, modules=reader)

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
