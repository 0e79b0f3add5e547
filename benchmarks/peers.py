"""gainer-plus against SetFit (few labels), and preset=fast against fastText (full sets)."""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import at_least, at_most, report

from gainer_cli import GainerClassifier
from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.experiments.speed import prediction_speed
from gainer_cli.pipeline import open_task, run_stage

FULL_SETS = ("banking77", "trec", "nice45", "r8", "sst2", "tagmynews", "mr", "snippets")
# Like and unlike pairs for each text. The library's default takes all pairs: 3.5 times the steps.
SETFIT_PAIRS = 20


def part(task, rows):
    return task.all_items.take(rows).texts, task.dataset.labels[rows]


def against_setfit(scratch):
    """Both start from raw text with the libraries imported. SetFit has no use for unlabelled
    texts. Our time includes encoding the pool, and the test texts too."""
    from datasets import Dataset
    from setfit import SetFitModel, Trainer, TrainingArguments

    workspace = replace(Workspace(), outputs=scratch / "outputs")
    config = compose(["dataset=snippets", "model=gainer-plus", "split.pool=0.5"])
    our_seconds = run_stage("train", config, workspace)["seconds"]
    ours = run_stage("eval", config, workspace)["test"]["accuracy"]

    task = open_task(config, workspace)
    (texts, labels), (test_texts, truth) = part(task, task.rows.train), part(task, task.rows.test)
    started = time.perf_counter()
    model = SetFitModel.from_pretrained(config.encoder.name)
    quiet = {"output_dir": str(scratch), "save_strategy": "no", "report_to": "none"}
    arguments = TrainingArguments(num_iterations=SETFIT_PAIRS, **quiet)
    data = Dataset.from_dict({"text": texts, "label": labels})
    Trainer(model=model, args=arguments, train_dataset=data).train()
    their_seconds = time.perf_counter() - started
    theirs = np.mean(np.asarray(model.predict(test_texts)) == truth)
    report("gainer-plus trains against SetFit, few-shot Snippets", our_seconds, their_seconds, 5)
    at_least("gainer-plus's accuracy against SetFit's", 100 * ours, round(100 * theirs, 2), "%")


def against_fasttext(scratch):
    """All train again with the validation rows, and are timed on one thread from raw text."""
    workspace = Workspace()

    def measured(*overrides):
        result = prediction_speed(open_task(compose([*overrides, "split=standard"]), workspace))
        return round(100 * result["test"]["accuracy"], 2), result["texts_per_second"]

    for name in FULL_SETS:
        theirs, their_speed = measured(f"dataset={name}", "model=fasttext-library")
        ours, speed = measured(f"dataset={name}", "preset=fast")
        at_least(f"preset=fast against fastText, {name}", ours, theirs, "%")
        pace = f"  its {speed:,.0f} texts a second over fastText's {their_speed:,.0f}"
        at_least(pace, speed / their_speed, 2, "times")


def without_an_encoder(scratch):
    for name in FULL_SETS:
        ours, theirs = (
            run_stage("eval", compose([f"dataset={name}", "split=standard", *model]), Workspace())
            for model in (["model=gainer-plus", "encoder=none"], ["model=fasttext-library"])
        )
        accuracies = (round(100 * each["test"]["accuracy"], 2) for each in (ours, theirs))
        at_least(f"gainer-plus encoder=none against fastText, {name}", *accuracies, "%")


def saved_size(scratch):
    task = open_task(compose(["dataset=banking77", "split=standard"]), Workspace())
    texts, labels = part(task, np.append(task.rows.train, task.rows.validation))
    names = np.array(task.dataset.classes)[labels]
    GainerClassifier("gainer-fast").fit(texts, names).save(scratch / "model")
    size = sum(file.stat().st_size for file in (scratch / "model").rglob("*") if file.is_file())
    at_most("preset=fast on BANKING77, saved", size / 1e6, 5, "MB")


CHECKS = {
    "fasttext": against_fasttext,
    "size": saved_size,
    "none": without_an_encoder,
    "setfit": against_setfit,
}

if __name__ == "__main__":
    for peer in sys.argv[1:] or CHECKS:
        with tempfile.TemporaryDirectory() as folder:
            CHECKS[peer](Path(folder))
