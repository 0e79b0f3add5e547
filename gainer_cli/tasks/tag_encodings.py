"""Node features from a text encoder: as it is, fine-tuned for the run, or as TAPE published it."""

from dataclasses import asdict, replace

import numpy as np

from gainer_cli.artifacts.hashing import hash_path
from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.datasets.readers.tape import SPLITS
from gainer_cli.errors import InputError, MissingDataError
from gainer_cli.graphs.stored import NodeFeatures
from gainer_cli.tasks.task import Task
from gainer_cli.text.encoder import Encoder
from gainer_cli.text.encodings import Encodings, NamedEncoder
from gainer_cli.threads import one_at_a_time

FIELDS = {"text": "texts", "explanations": "explanations"}

TEXTS_PER_STEP = 16
HEAD_LR = 1e-3
LABEL_SMOOTHING = 0.3

TAPE_WIDTH = 768
TAPE_EMBEDDINGS = "https://drive.google.com/drive/folders/1nF8NDGObIqU0kCkzVaisWooGEQlcNSIN"


def encoded_source(task: Task, source: str) -> Artifact:
    if task.config.features.published_embeddings:
        return _published(task, source)
    if task.config.features.finetune:
        return _fine_tuned(task, source)
    encodings = task.text.encoded(FIELDS[source])

    def build(draft: Draft) -> None:
        NodeFeatures(Encodings.read(encodings).encodings).write(draft)

    return task.artifact("preprocess", task.named(source), build, inputs={"encodings": encodings})


def _fine_tuned(task: Task, source: str) -> Artifact:
    """Holds the tuned encoder as well, for the nodes that a saved model meets later."""
    config = task.config

    def build(draft: Draft) -> Summary:
        encoder, texts = Encoder.read(task.text.encoder, config.device), task.texts(FIELDS[source])
        with one_at_a_time():
            epochs = _fine_tune(task, encoder, texts, draft)
        NodeFeatures(encoder.encode(texts)).write(draft)
        NamedEncoder(asdict(encoder.config)).write(draft)
        encoder.save(draft.path)
        return {"epochs": epochs}

    settings = {
        "epochs": config.features.finetune_epochs,
        "lr": config.features.finetune_lr,
        "seed": config.seed,
        "device": config.device,
    }
    inputs = {
        "dataset": task.stored.dataset,
        "split": task.stored.split,
        "encoder": task.text.encoder,
    }
    return task.artifact("build-graph", task.named(f"tuned-{source}"), build, settings, inputs)


def _fine_tune(task: Task, encoder: Encoder, texts: list[str], draft: Draft) -> int:
    """Trains the encoder under a linear head on the training nodes. Gives the epoch kept."""
    import torch
    from torch import Tensor, nn
    from torch.nn.functional import cross_entropy

    from gainer_cli.training.loop import Objective, train

    config, rows = task.config, task.rows
    labels = torch.from_numpy(task.dataset.labels).to(config.device)
    torch.manual_seed(config.seed)
    # Sentence encoders give unit vectors, too short for a new head to learn from in a few epochs.
    size, classes = encoder.size, task.stored.classes
    head = nn.Sequential(nn.LayerNorm(size), nn.Linear(size, classes)).to(config.device)

    def loss(batch: np.ndarray | None) -> Tensor:
        nodes = rows.train if batch is None else rows.train[batch]
        logits = head(encoder.embed([texts[node] for node in nodes]))
        return cross_entropy(logits, labels[nodes], label_smoothing=LABEL_SMOOTHING)

    def validate() -> tuple[Tensor, Tensor]:
        encodings = encoder.encode([texts[node] for node in rows.validation])
        return head(torch.from_numpy(encodings).to(config.device)), labels[rows.validation]

    objective = Objective(
        nn.ModuleList([encoder.network, head]),
        [{"params": encoder.network.parameters()}, {"params": head.parameters(), "lr": HEAD_LR}],
        len(rows.train),
        loss,
        validate if len(rows.validation) else None,
    )
    settings = replace(
        config.train,
        epochs=config.features.finetune_epochs,
        lr=config.features.finetune_lr,
        weight_decay=0.0,
        batch_size=TEXTS_PER_STEP,
        patience=0,
        validate_every=1,
        monitor="accuracy",
        optimizer="adam",
        schedule="constant",
    )
    progress = train(objective, settings, draft.checkpoint / "training.safetensors")
    return progress.best_epoch or progress.epoch


def _published(task: Task, source: str) -> Artifact:
    config, nodes = task.config, task.stored.size
    if not str(config.dataset.reader).startswith("tape:"):
        raise InputError("TAPE's embeddings go with dataset=cora-tape or dataset=pubmed-tape.")
    if config.split.name != "standard" or config.split.label_share < 1:
        raise InputError(
            "TAPE's embeddings were trained on the labels of TAPE's own split, and would leak "
            "them into any other. Use split=standard with all its labels, or features=tape."
        )
    name = config.dataset.name.removesuffix("-tape") + ("2" if source == "explanations" else "")
    folder = task.workspace.data_dir / "tape" / "prt_lm" / name / "microsoft"
    path = folder / f"deberta-base-seed{config.seed % SPLITS}.emb"
    if not path.is_file():
        raise MissingDataError(
            f"{path} is missing. Download it from {TAPE_EMBEDDINGS} (each seed has its own), "
            "or use features=tape."
        )
    if path.stat().st_size != nodes * TAPE_WIDTH * 2:
        raise InputError(f"{path} is not {nodes:,} × {TAPE_WIDTH} float16 numbers. Fetch it again.")

    def build(draft: Draft) -> None:
        NodeFeatures(np.fromfile(path, "<f2").reshape(nodes, -1).astype(np.float32)).write(draft)

    return task.artifact("preprocess", task.named(source), build, {"file": hash_path(path)})
