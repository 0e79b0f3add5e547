"""The artifacts of gainer-plus's encoders: their exports, what is kept of them, and the vectors."""

import hashlib
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gainer_cli.artifacts.code import code_of
from gainer_cli.artifacts.hashing import hash_value
from gainer_cli.artifacts.store import Artifact, Draft
from gainer_cli.limits import require_memory
from gainer_cli.tasks import runtime_encodings
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.task import Task
from gainer_cli.tasks.word_vectors import encoder_named
from gainer_cli.text.encodings import Encodings, NamedEncoder
from gainer_cli.text.kept import CHOICE, EXPORT, Kept, KeptEncoders

# Under the first, the choice is noise. The second tells the encoders apart to about half a point.
FEWEST_TO_CHOOSE, MOST_TO_CHOOSE = 500, 3000
FEWEST_A_CLASS = 12


def exported_encoder(task: Task) -> Artifact:
    in_8_bits = (task.config.encoder.precision, task.config.device) == ("auto", "cpu")
    pieces = task.config.encoder.pieces
    build = runtime_encodings.export_builder(task.text.encoder, in_8_bits, pieces)
    settings, inputs = {"in_8_bits": in_8_bits, "pieces": pieces}, {"encoder": task.text.encoder}
    return task.artifact("preprocess", "exported-encoder", build, settings, inputs)


def exported_encoders(task: Task) -> list[Artifact]:
    """Return the run's encoder, and its second if it has one and both run without torch."""
    first, own = exported_encoder(task), task.config.encoder
    if not own.second:
        return [first]
    second = replace(encoder_named(own.second, own, task.workspace), pieces=own.pieces)
    second = replace(second, max_tokens=own.max_tokens)
    both = [first, exported_encoder(task.with_config(replace(task.config, encoder=second)))]
    return both if all(NamedEncoder.read(each).precision for each in both) else [first]


def chosen_layers(task: Task) -> Artifact:
    """Choose on a sample of the training rows, which alone all the encoders have to read."""
    exports, rows = exported_encoders(task), _rows_to_choose_on(task)
    if not len(rows) or [NamedEncoder.read(each).layers for each in exports] == [[1]]:
        return kept_layers(task, Kept.last_layers(len(exports)))
    sample = [task.stored.checksum("texts.json"), hashlib.sha256(rows.data).hexdigest()]

    def texts() -> list[str]:
        every = task.texts()
        return [every[row] for row in rows.tolist()]

    vectors = [vectors_of(task, each, texts, sample) for each in exports]

    def build(draft: Draft) -> None:
        from gainer_cli.training.layer_choice import choose

        encodings = [Encodings.open(each).encodings for each in vectors]
        described = list(map(NamedEncoder.read, exports))
        choose(described, encodings, task.dataset.labels[rows]).write(draft)

    inputs = {"dataset": task.stored.dataset} | _numbered(vectors)
    return task.artifact("preprocess", task.named("layers"), build, {"rows": sample}, inputs)


def kept_layers(task: Task, kept: Kept) -> Artifact:
    def build(draft: Draft) -> None:
        kept.write(draft)

    return task.artifact("preprocess", "layers", build, {"places": kept.places})


def encoder_parts(task: Task, layers: Artifact) -> Artifacts:
    """Return the choice of layers, and the exports of the encoders that it keeps."""
    pairs = zip(exported_encoders(task), Kept.read(layers).places, strict=True)
    return {CHOICE: layers} | _numbered([export for export, places in pairs if places])


def text_vectors(task: Task, parts: Artifacts) -> Artifact:
    """Return every text's kept layers, side by side."""
    exports = [part for name, part in parts.items() if name != CHOICE]
    described, rows = list(map(NamedEncoder.read, exports)), task.stored.size
    # Each is held in half precision as it was encoded, as it is kept, and as training takes it.
    numbers = sum(len(each.layers or ()) * (each.size or 0) for each in described)
    require_memory(6 * rows * numbers, f"Encoding {rows:,} texts", "Use preset=fast or fewer rows.")
    checksum = task.stored.checksum("texts.json")
    vectors = [vectors_of(task, each, task.texts, checksum) for each in exports]

    def build(draft: Draft) -> None:
        encodings = [Encodings.open(each).encodings for each in vectors]
        Encodings(KeptEncoders.of(parts).join(encodings)).write(draft)

    inputs = {CHOICE: parts[CHOICE]} | _numbered(vectors)
    return task.artifact("preprocess", task.named("representation"), build, inputs=inputs)


def vectors_of(
    task: Task, exported: Artifact, texts: Callable[[], list[str]], checksum: object
) -> Artifact:
    """Those of one encoder, code and device share a name, by which they find each other."""
    code, device = code_of([runtime_encodings.__name__]), task.config.device
    name = f"vectors-{hash_value([code.digest, code.packages, exported.digest, device])[:12]}"
    earlier = (f for f in task.store.folders("preprocess") if f.name.startswith(name))
    build = runtime_encodings.vectors_builder(exported, device, texts, earlier)
    return task.artifact("preprocess", name, build, {"texts": checksum}, {"encoder": exported})


def _numbered(artifacts: list[Artifact]) -> Artifacts:
    return {EXPORT.format(place): each for place, each in enumerate(artifacts)}


def _rows_to_choose_on(task: Task) -> np.ndarray:
    """Return no row if they are few, or if a class goes by its name, which needs last layers."""
    rows, data = task.rows.train, task.dataset
    rows = rows if data.weights is None else rows[data.weights[rows] > 0]
    labels, classes = data.labels[rows], len(data.classes)
    present = np.count_nonzero(labels.sum(axis=0) if labels.ndim == 2 else np.bincount(labels))
    if (
        min(len(rows), MOST_TO_CHOOSE) < max(FEWEST_TO_CHOOSE, FEWEST_A_CLASS * classes)
        or present < classes
    ):
        return rows[:0]
    # The order is the same under every split, so that folds and seeds share most of their rows.
    order = np.random.default_rng(0).permutation(len(data.labels))
    return np.sort(order[np.isin(order, rows)][:MOST_TO_CHOOSE])
