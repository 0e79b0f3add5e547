"""The tiny seeded run whose scores are a model's fingerprint."""

from dataclasses import replace
from pathlib import Path

import numpy as np

from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import quoted
from gainer_cli.config.own_hydra import read_option
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import TEST, TRAIN, UNUSED, VALIDATION, Dataset
from gainer_cli.datasets.readers.example import read_example
from gainer_cli.pipeline import open_task
from gainer_cli.stages.evaluate import Evaluation, evaluate
from gainer_cli.stages.train import train
from gainer_cli.text.tiny_encoder import write_tiny_encoder

# Few steps, since rounding errors grow with each one.
TINY = (
    *("split=standard", "refit=false", "graph.min_count=1", "graph.tagger=null", "max_radius=4"),
    *("vectors.size=16", "text_head.hidden=16", "text_head.dropout=0.2", "engine=torch"),
    *("train.epochs=12", "train.lr=0.01", "train.batch_size=0", "train.patience=0"),
    *("train.validate_every=12", "encoder.precision=float32"),
)
TINY_IF_KNOWN = {"gcn_epochs": 12, "gcn_hidden": 16, "folds": 2}
ROLES = [TRAIN] * 60 + [VALIDATION] * 20 + [TEST] * 40
STRANGE_TEXTS, EACH = ("", "qqq wwww"), 4
BY_THE_PRIOR = -9  # far from any logit, so that a change of the scoring rule shows


def read_probe(**options: str) -> Dataset:
    """Return an example whose last test rows are empty, or have only unknown words."""
    dataset = read_example(**options)
    rows = np.random.default_rng(0).permutation(len(dataset.labels))[: len(ROLES)]
    published, texts = np.full(len(dataset.labels), UNUSED), list(dataset.texts or ())
    published[rows] = ROLES
    strange = np.flatnonzero(published == TEST)[-EACH * len(STRANGE_TEXTS) :]
    for place, row in enumerate(strange):
        texts[row] = STRANGE_TEXTS[place // EACH]
    return replace(dataset, texts=texts, published=published[None], groups=None)


def probe_config(
    task: str, model: str, config_dir: Path | None, encoder: str = "tiny"
) -> RunConfig:
    known = read_option("model", model, config_dir)
    own = [f"{key}={value}" for key, value in TINY_IF_KNOWN.items() if key in known]
    names = [f"dataset={task}-example", quoted("model", model), quoted("encoder", encoder)]
    config = compose([*names, *TINY, *own], Workspace(config_dir=config_dir))
    return replace(config, dataset=replace(config.dataset, reader=f"{__name__}:read_probe"))


def probe_scores(task: str, model: str, workspace: Workspace) -> list[float]:
    """Return the true class's mean logit in each group of test rows, in standard deviations.

    Unlike accuracy, that does not jump when rounding tips one answer, and it tells two models apart
    even while both are near chance.
    """
    if not (encoder := workspace.outputs / "encoder").exists():
        write_tiny_encoder(encoder)
    opened = open_task(probe_config(task, model, workspace.config_dir, str(encoder)), workspace)
    tested = Evaluation.read(evaluate(opened, train(opened)))
    centred = tested.scores.logits - tested.scores.logits.mean(axis=1, keepdims=True)
    true = centred[np.arange(len(centred)), tested.labels] / (centred.std() or 1)
    true[~tested.scores.recognised] = BY_THE_PRIOR
    ordinary, *strange = np.split(true, -EACH * np.arange(len(STRANGE_TEXTS), 0, -1))
    return [round(float(group.mean()), 3) for group in (*np.split(ordinary, 4), *strange)]
