"""gainer-plus against SetFit (few labels) and against the fastText library (full training sets)."""

import sys
import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
from harness import at_least, report

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.stages.pipeline import open_task, run_stage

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
    """fastText gets our tokens, word pairs, and the epochs and rate that validate best."""
    import fasttext

    workspace = Workspace()
    for name in FULL_SETS:
        config = compose([f"dataset={name}", "split=standard", "model=gainer-plus", "encoder=none"])
        ours = run_stage("eval", config, workspace)["test"]["accuracy"]
        task = open_task(config, workspace)
        rows, tokens, labels = task.rows, task.all_items.tokens, task.dataset.labels
        words = np.split(np.array(tokens.words, dtype=object)[tokens.ids], tokens.offsets[1:-1])
        lines = [f"__label__{y} {' '.join(text)}\n" for y, text in zip(labels, words, strict=True)]
        files = {}
        for role, chosen in (vars(rows) | {"both": np.append(rows.train, rows.validation)}).items():
            files[role] = str(scratch / role)
            shuffled = np.random.default_rng(0).permutation(chosen)
            Path(files[role]).write_text("".join(lines[i] for i in shuffled))

        def score(settings, train, test, files=files):
            fixed = {"wordNgrams": 2, "bucket": 200_000, "thread": 1, "verbose": 0}
            return fasttext.train_supervised(files[train], **settings, **fixed).test(files[test])[1]

        grid = [{"epoch": 10, "lr": 0.2}, {"epoch": 25, "lr": 0.7}]
        best = max(grid, key=lambda settings: score(settings, "train", "validation"))
        theirs = round(100 * score(best, "both", "test"), 2)
        at_least(f"gainer-plus encoder=none against fastText, {name}", 100 * ours, theirs, "%")


if __name__ == "__main__":
    for peer in sys.argv[1:] or ("fasttext", "setfit"):
        with tempfile.TemporaryDirectory() as folder:
            {"fasttext": against_fasttext, "setfit": against_setfit}[peer](Path(folder))
