"""`inspect` and `GET /model` describe a saved model, as JSON."""

import re
from collections import Counter
from pathlib import Path
from typing import Any

from gainer_cli.runtime.answering import TagAnswering
from gainer_cli.runtime.classifier import SCORER
from gainer_cli.saved.folder import spells_words
from gainer_cli.saved.model import TEXTS, SavedModel


def describe(saved: SavedModel) -> dict[str, Any]:
    about, answering, manifest = saved.about, saved.answering, saved.manifest
    counts: list[Any] = about.counts or [None] * len(saved.classes)
    tagged = isinstance(answering, TagAnswering)
    shares = [n / sum(counts) for n in counts] if any(counts) and not tagged else answering.prior
    classes = zip(saved.classes, counts, shares, strict=True)
    sizes: Counter[str] = Counter()
    for name, content in saved.files.items():
        sizes[_part_of(name)] += len(content)
    return {
        "path": saved.name,
        "id": saved.id,
        "task": about.task,
        "model": about.model,
        "labels": saved.classes,
        "tags": tagged,
        "classes": [{"label": label, "n": n, "share": share} for label, n, share in classes],
        "columns": vars(about.columns),
        "readings": [{"column": name, "read_as": how} for name, how in about.readings or ()],
        "encoder": _encoder(saved),
        "encoders": [{"name": name, "layers": layers} for name, layers in about.encoders or ()],
        "early_share": about.early_share,
        "overrides": about.overrides,
        "validation": saved.validation,
        "agreement": manifest["summary"].get("agreement"),
        "answered": manifest["summary"].get("answered"),
        "policy": vars(answering.policy) if answering.policy else None,
        "other": saved.classes[answering.other.index] if answering.other else None,
        "holds_texts": saved.bundle.has(TEXTS),
        "holds_words": spells_words(saved.files),
        "needs_torch": saved.needs_torch or manifest["format_version"] == 1,
        "bytes": sizes.total(),
        "sizes": dict(sizes.most_common()),
        "format_version": manifest["format_version"],
        "packages": manifest["packages"],
    }


def without_paths(description: dict[str, Any]) -> dict[str, Any]:
    """Return the description with every path cut to its last part."""
    encoder = description["encoder"]
    return description | {
        "path": Path(description["path"]).resolve().name,
        "encoder": encoder and encoder | {"name": _last_parts(encoder["name"])},
        "encoders": [e | {"name": _last_parts(e["name"])} for e in description["encoders"]],
        "overrides": [
            f"{key}={_last_parts(value)}"
            for key, _, value in (each.partition("=") for each in description["overrides"])
        ],
    }


def _last_parts(value: str) -> str:
    """Cut each path to its last part. A hub's OWNER/MODEL looks like one, and loses its owner."""
    return re.sub(r"""[^'",\[\]]*[/\\](?=[^'",\[\]/\\])""", "", value)


def _encoder(saved: SavedModel) -> dict[str, Any] | None:
    if not (saved.about.precision or "encoder" in saved.about.parts):
        return None
    tuned = saved.manifest["summary"].get("tuning", {}).get("kept")
    name = saved.about.encoders[0][0] if saved.about.encoders else None
    named = {"name": name or saved.about.config["encoder"]["name"], "onnx": saved.about.precision}
    return named | ({"tuned": True} if tuned else {})


def _part_of(name: str) -> str:
    first, *rest = name.split("/")
    if first in (SCORER, "parts"):
        return rest[0]
    return first if first == "model" else "other"
