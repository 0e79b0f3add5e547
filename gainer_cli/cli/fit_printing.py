"""Shows the result of `fit` to a person."""

import shlex
from pathlib import Path

from rich.filesize import decimal

from gainer_cli.cli.live import show_policy
from gainer_cli.cli.next_step import Typed, next_step
from gainer_cli.cli.printing import (
    Figures,
    Result,
    agreement_in_words,
    early_exit,
    layers_read,
    line,
    percent,
    policy_in_words,
    show_readings,
    show_report,
    table,
)
from gainer_cli.fitting.graph_facts import GraphFacts
from gainer_cli.fitting.overview import Overview
from gainer_cli.fitting.result import FitResult
from gainer_cli.saved.folder import manifest_at

CLASSES_SHOWN = 30  # about one screen


def earlier_model(folder: Path) -> Result | None:
    """Describe the model that a fit is about to replace. Format version 1 did not record rows."""
    if (manifest := manifest_at(folder)) is None:
        return None
    summary = manifest.get("summary", {})
    scores = summary.get("validation") or {}
    overall = {
        key: scores[key] for key in ("accuracy", "macro_f1", "micro_f1", "n") if key in scores
    }
    return {
        "labelled": summary["rows"] - summary["unlabelled"] if "rows" in summary else None,
        "bytes": sum(file.get("bytes", 0) for file in manifest["files"].values()),
        "validation": overall or None,
    }


def show_fit(result: FitResult, typed: Typed, old: Result | None) -> None:
    """Lead with the score, and end with the next step."""
    if (scores := result.scores) and (shares := result.answered):
        show_report(scores["method"], scores)
        _show_answered(shares, "Tags kept" if "micro_f1" in scores else "Rows answered")
        if result.policy:
            show_policy(result.policy)
        if policy := result.answering.policy:
            line(f"The model applies {policy_in_words(vars(policy), None)} unless told otherwise.")
        line()
    if agreement := result.agreement:
        line(f"{agreement_in_words(agreement)}. The language model's own mistakes are not known.")
    if result.graph:
        _show_graph(result.graph)
    if result.overview:
        _show_overview(result.overview)
        line("With no labels, no accuracy can be measured, and confidence is not calibrated.")
    show_readings((result.dataset.source and result.dataset.source.readings) or [])
    about = result.model.about
    if about.encoders:
        line(f"The model reads {layers_read(about.encoders)}.")
    if about.early_share:
        line(early_exit(about.early_share))
    if result.tuning:
        line(result.tuning.message)
    counts = {
        "labelled": result.labelled,
        "unlabelled": len(result.dataset.labels) - result.labelled,
    }
    rows = " and ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    line(
        f"Saved {result.config.model.name} to {typed.model}, trained on {rows} rows in "
        f"{len(result.dataset.classes)} classes ({result.seconds:.0f} s)."
    )
    if old:
        rows = "" if old["labelled"] is None else f"{old['labelled']:,} labelled rows"
        line(
            f"It replaces a model of {rows or decimal(old['bytes'])}, "
            f"{_accuracy(old['validation'])}. The new one has {result.labelled:,} labelled rows, "
            f"{_accuracy(scores)}."
        )
    advice, commands = next_step(result, typed)
    line()
    line(advice)
    for command in commands:
        line(f"  {shlex.join(['gainer', *command])}")


def _accuracy(scores: Figures | None) -> str:
    if scores and "micro_f1" in scores:
        return f"micro F1 {percent(scores, 'micro_f1')}%"
    return f"accuracy {percent(scores, 'accuracy')}%" if scores else "not assessed"


def _show_answered(shares: dict[str, float | None], what: str) -> None:
    parts = (
        f"{'too few to promise' if share is None else f'{100 * share:.0f}%'} at {precision}"
        for precision, share in shares.items()
    )
    line(f"{what} with `predict --precision`: {', '.join(parts)}.")


def _show_graph(graph: GraphFacts) -> None:
    isolated = f"; {graph.isolated:,} node(s) have none" if graph.isolated else ""
    line(
        f"The graph has {graph.nodes:,} nodes and {graph.edges:,} edges"
        f"{isolated or '; no node is isolated'}."
    )
    if (alone := graph.features_alone) and graph.gain is not None:
        line(
            f"The features alone give {_accuracy(alone)}. With the edges, the model gains "
            f"{100 * graph.gain:+.1f} points."
        )
    line()


def _show_overview(overview: Overview) -> None:
    classes = sorted(overview.classes, key=lambda each: -each.share)
    quoted = 2 if len(classes) <= CLASSES_SHOWN // 2 else 1
    rows = [
        (each.label if i == 0 else "", f"{100 * each.share:5.1f}" if i == 0 else "", text)
        for each in classes[:CLASSES_SHOWN]
        for i, text in enumerate(each.typical[:quoted] or [""])
    ]
    table(["class", "share %", "most typical texts"], rows, left=3)
    if classes[CLASSES_SHOWN:]:
        line(f"These are the {CLASSES_SHOWN} largest of {len(classes)} classes; --json lists all.")
    line()
    if overview.empty:
        line(f"Attracting next to nothing: {', '.join(overview.empty)}. Describe or drop them.")
    for pair in overview.alike:
        line(f"Hard to tell apart: {' and '.join(pair.labels)}. Describe how they differ.")
