"""Time and memory of whole commands on real short texts."""

import tempfile
from pathlib import Path

from harness import at_least, at_most, best_seconds, run_gainer, run_python

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.download import locate
from gainer_cli.datasets.loading import load
from gainer_cli.saved.model import SavedModel


def report_command(name, limit_seconds, limit_gb, *arguments):
    _, seconds, memory = run_gainer(*arguments)
    at_most(f"{name}, time", seconds, limit_seconds, "s")
    at_most(f"{name}, memory", memory, limit_gb, "GB")


def main(scratch: Path):
    at_most(
        "gainer --help", best_seconds(lambda: run_python(["-m", "gainer_cli", "--help"])), 0.5, "s"
    )
    run_gainer("build-graph", "dataset=snippets")
    for model, limit in (("sgr", 60), ("ngr", 180)):
        settings = ("dataset=snippets", f"model={model}")
        report_command(f"{model} on Snippets, graph built", limit, 2, "train", *settings, "--force")
    at_most("A cached train", best_seconds(lambda: run_gainer("train", *settings)), 2, "s")

    settings = ("dataset=mr", "split=standard", "model=induct-gcn", "--outputs", scratch / "mr")
    report_command("InducT-GCN on MR, raw text to score", 25, 1, "eval", *settings)

    workspace = Workspace()
    banking = compose(["dataset=banking77"]).dataset
    file = locate(banking.files["train"], workspace)
    texts = load(banking, workspace).texts * 4
    for model in ("sgr", "induct-gcn", "induct-gat"):
        columns = ("--text", "text", "--label", "category", "--outputs", scratch / model)
        fit = ("fit", file, f"model={model}", *columns, "-o", scratch / "model")
        if model == "induct-gat":
            run_gainer(*fit, "train.epochs=1")
        else:
            report_command(f"fit model={model} on BANKING77", 120, 2, *fit)
        if model != "sgr":
            saved = SavedModel.open(scratch / "model")
            seconds = best_seconds(lambda saved=saved: saved.predictor.answer(texts))
            at_least(f"{model} predicts, after loading", len(texts) / seconds, 20_000, "texts/s")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(Path(folder))
