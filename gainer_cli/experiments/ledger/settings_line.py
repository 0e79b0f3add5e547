"""A run's settings as one line, by which the ledger notices that a default has changed."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import MISSING, fields, is_dataclass
from typing import Any

from gainer_cli.config.catalog import CONF, pinned_revisions, read_yaml
from gainer_cli.config.schema import RunConfig

NO_EFFECT = ("seed", "device", "engine", "tuning.device", "train.checkpoint_seconds")
DESCRIBE_FILES = ("text.stop_list", "corpus.file", "corpus.how_to_get", "corpus.shards")


def changed_settings(config: RunConfig) -> str:
    """The data set, all settings of the model, and each other that is not at its default.

    A new key has a default in the schema that keeps the old behaviour, so it changes no line.
    """
    skipped = {"task", "dataset", "model", *NO_EFFECT, *DESCRIBE_FILES, *_unread(config)}
    if config.encoder.revision in pinned_revisions().values():
        skipped.add("encoder.revision")
    values = {
        "dataset": config.dataset.name,
        **{f"dataset.options.{key}": value for key, value in config.dataset.options.items()},
        "model": config.model.name,
        **{f"model.{key}": value for key, value in sorted(config.model.settings.items())},
        **dict(sorted(_changes(config, read_yaml(CONF / "config.yaml"), skipped))),
    }
    return " ".join(f"{key.removesuffix('.name')}={_text(value)}" for key, value in values.items())


def _unread(config: RunConfig) -> list[str]:
    needs = config.model.needs
    read = {
        "corpus": config.model.graph == "word",
        "vectors": needs.vectors,
        "encoder": any((needs.vectors, needs.encoder, needs.encodings, needs.words))
        or config.task == "tag",
        "features": config.task == "tag",
        "radius": needs.radius or needs.teacher,
    }
    return [section for section, is_read in read.items() if not is_read]


def _changes(
    section: Any, written: Mapping[str, Any], skipped: set[str], prefix: str = ""
) -> Iterator[tuple[str, Any]]:
    for setting in fields(section):
        key, value = prefix + setting.name, getattr(section, setting.name)
        if key in skipped:
            continue
        if is_dataclass(value):
            yield from _changes(value, written.get(setting.name, {}), skipped, f"{key}.")
        elif setting.default_factory is not MISSING:
            yield from [(key, value)] if value != setting.default_factory() else []
        elif setting.default is not MISSING:
            yield from [(key, value)] if value != setting.default else []
        elif value != written.get(setting.name, MISSING):
            yield key, value


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, separators=(",", ":"))
