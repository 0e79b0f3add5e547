"""Results on stdout, for people or as JSON."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import groupby
from typing import Any

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gainer_cli.progress import LONGEST_QUOTE, abridged, printable

Result = dict[str, Any]  # a command's JSON
Figures = Mapping[str, Any]  # some scores, as JSON or as one of `score_types`

HISTOGRAM_WIDTH = 40
LONGEST_UNWRAPPED_NAME = 24
CLASSES_SHOWN = 20
PIPED_WIDTH = 240
OVERALL = {"accuracy": "accuracy", "micro_f1": "micro F1", "macro_f1": "macro F1", "roc_auc": "AUC"}

console = Console(markup=False, highlight=False, emoji=False)
if not console.is_terminal:
    console.width = PIPED_WIDTH


def emit(result: Result, as_json: bool, show: Callable[[Result], None]) -> None:
    if as_json:
        print(json.dumps(result))
    else:
        show(result)


def line(text: str = "") -> None:
    console.print(abridged(text), soft_wrap=True)


def table(columns: Sequence[str], rows: Iterable[Sequence[object]], left: int = 1) -> None:
    """The first `left` columns are aligned left, and the others right."""
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, name in enumerate(columns):
        grid.add_column(
            Text(printable(name)), justify="left" if place < left else "right", overflow="fold"
        )
    cells = [[abridged(str(cell), LONGEST_QUOTE) for cell in row] for row in rows]
    for row in cells:
        grid.add_row(*map(Text, row))
    # In a narrow terminal, headings wrap before a row's name does.
    grid.columns[0].no_wrap = all(len(row[0]) <= LONGEST_UNWRAPPED_NAME for row in cells)
    console.print(grid)


def show_readings(readings: Sequence[Iterable[str]]) -> None:
    """Show how each column was understood. Neighbours that were read alike share a row."""
    rows = []
    for how, alike in groupby(map(tuple, readings), key=lambda each: each[1]):
        names = [name for name, _ in alike]
        rows.append((f"{names[0]} … {names[-1]}" if names[3:] else ", ".join(names), how))
    if rows:
        table(["column", "read as"], rows, left=2)
        line()


def percent(scores: Figures, metric: str) -> str:
    deviation = scores.get(f"{metric}_std")
    return f"{100 * scores[metric]:.1f}" + (
        "" if deviation is None else f" ± {100 * deviation:.1f}"
    )


def span(ends: Iterable[float]) -> str:
    return " to ".join(f"{100 * end:.1f}" for end in ends)


def layers_read(encoders: Iterable[tuple[str, Sequence[int]]]) -> str:
    return " and ".join(
        f"{name}, layer{'s' * (len(layers) > 1)} {', '.join(map(str, sorted(layers)))}"
        for name, layers in encoders
    )


def policy_in_words(policy: Figures | None, other: str | None) -> str:
    promises = [f"--{name} {value:g}" for name, value in (policy or {}).items() if value]
    return (" ".join(promises) or "answers every text") + (
        f"; '{other}' means no class" if other else ""
    )


def agreement_in_words(found: Figures) -> str:
    return (
        f"Its agreement with the language model is {percent(found, 'share')}% on {found['n']:,} "
        f"held-back rows (95% interval {span(found['interval'])})"
    )


def early_exit(share: float) -> str:
    return f"A look-up table answers about {share:.0%} of the texts, which are not encoded."


def show_scores(parts: dict[str, Result]) -> None:
    metrics = [name for name in OVERALL if name in next(iter(parts.values()), ())]
    rows = [
        (name, *(percent(scores, m) if m in scores else "" for m in metrics), f"{scores['n']:,}")
        for name, scores in parts.items()
    ]
    table(["", *(f"{OVERALL[metric]} %" for metric in metrics), "rows"], rows)


def show_report(title: str, report: Figures) -> None:
    """Show the overall scores and then the classes. Of many classes, list only the weakest."""
    scored = [row for row in report["per_class"] if row["n"]]
    metrics = ("micro_f1" if "micro_f1" in report else "accuracy", "macro_f1")
    spans = (span(report[f"{m}_interval"]) for m in metrics)
    row = (title, *(percent(report, metric) for metric in metrics), f"{report['n']:,}", *spans)
    names = [OVERALL[metric] for metric in metrics]
    table(
        ["", *(f"{name} %" for name in names), "rows", *(f"{name}, 95%" for name in names)], [row]
    )
    if "micro_f1" in report:
        line(f"Every tag is right in {percent(report, 'accuracy')}% of the rows.")
    else:
        largest = max(row["n"] for row in scored) / report["n"]
        line(f"Always answering the largest class would be right {100 * largest:.1f}% of the time.")
    line()
    shown = sorted(scored, key=lambda row: row["f1"])[:CLASSES_SHOWN]
    shown = shown if len(scored) > CLASSES_SHOWN else scored
    of_a_class = ("precision", "recall", "f1")
    table(
        ["class", "precision %", "recall %", "F1 %", "rows"],
        [(row["label"], *(percent(row, m) for m in of_a_class), f"{row['n']:,}") for row in shown],
    )
    if len(shown) < len(scored):
        line(f"These are the {len(shown)} weakest of {len(scored)} classes; --json lists all.")
    if report["confused"]:
        line()
        pairs = [(pair["label"], pair["predicted"], pair["n"]) for pair in report["confused"]]
        table(["most confused", "taken for", "rows"], pairs, left=2)
    if levels := report.get("levels"):
        line()
        table(
            ["level", "accuracy %", "rows"],
            [(e["level"], percent(e, "accuracy"), f"{e['n']:,}") for e in levels],
        )
    line()


def show_stage(result: Result) -> None:
    stage = result["stage"]
    if "folds" in result:
        what = "mean ± deviation over" if stage in ("train", "eval") else "the first of"
        line(f"Showing {what} {len(result['folds'])} folds")
    if stage == "preprocess":
        parts = ", ".join(f"{count:,} {name}" for name, count in result["split"].items() if count)
        line(
            f"{result['dataset']}: {result['rows']:,} rows in {result['classes']} classes; {parts}"
        )
    elif stage == "build-graph" and result["nodes"]:
        line(f"{result['graph']} graph: {result['nodes']:,} nodes, {result['edges']:,} edges")
    elif stage == "compute-radius" and result["histogram"]:
        _show_radii(result)
    elif stage in ("train", "eval"):
        _show_run(result)
    else:
        line("This model uses no graph, so there is nothing to do.")
    took = "cached" if result["cached"] else f"{result['seconds']:.1f} s"
    line(f"{stage} ({took}): {result['path']}")


def _show_run(result: Result) -> None:
    sources = f", features: {' + '.join(result['sources'])}" if "sources" in result else ""
    engine = "" if result["engine"] == "none" else f", engine: {result['engine']}"
    line(f"{result['model']} on {result['dataset']}, seed {result['seed']}{sources}{engine}")
    names = {"validation": "validation", "test": "test", "majority": "test, majority class"}
    show_scores({name: result[part] for part, name in names.items() if part in result})
    if "tuning" in result:
        line(result["tuning"]["message"])


def _show_radii(result: Result) -> None:
    most = max(result["histogram"].values())
    block = "#" if console.options.ascii_only else "█"
    line("radius    nodes")
    for radius, count in result["histogram"].items():
        line(f"{radius:>6} {count:>8,}  {block * round(HISTOGRAM_WIDTH * count / most)}")
    line(f"mean radius {result['mean']:.2f}")
    for name, key in (("degree", "spearman_degree"), ("two-hop size", "spearman_two_hop")):
        value = "undefined" if result[key] is None else f"{result[key]:+.2f}"
        line(f"Spearman correlation with {name}: {value}")


def show_sweep(result: Result) -> None:
    if trials := result.get("trials"):
        states = Counter(trial["state"] for trial in trials)
        line(f"{len(trials)} trials: {', '.join(f'{n} {state}' for state, n in states.items())}")
    for ranking in result["rankings"]:
        if result["rankings"][1:]:
            line(f"\n{ranking['dataset']}")
        key = ranking["dataset"], ranking["measure"]
        _show_ranking([g for g in result["groups"] if (g["dataset"], g["measure"]) == key], ranking)
    if result.get("fit"):
        line(f"To save {'the first' if result['tied'] else 'it'}: {result['fit']}")
    if result.get("plot"):
        line(f"Plot: {result['plot']}")
    for failure in result["failed"]:
        line(f"Failed: {' '.join(failure['overrides'])}: {failure['error']}")


def _show_ranking(groups: list[Result], ranking: Result) -> None:
    from gainer_cli.reports.layout import paired_in_words

    shared = set.intersection(*(set(group["overrides"]) for group in groups)) if groups[1:] else ()
    measure = ranking["measure"]
    name, second = (
        "" if measure == "accuracy" else f" {OVERALL[measure]}",
        "accuracy" if measure == "macro_f1" else "macro_f1",
    )
    names = [" ".join(o for o in g["overrides"] if o not in shared) or "defaults" for g in groups]
    rows = [
        (
            settings,
            len(group["seeds"]),
            percent(group["validation"], measure),
            percent(group["test"], measure),
            percent(group["test"], second),
            f"{group['fit_seconds']:,.1f}",
        )
        for settings, group in zip(names, groups, strict=True)
    ]
    scores = [f"validation{name} %", f"test{name} %", f"test {OVERALL[second]} %"]
    table(["settings", "seeds", *scores, "training s"], rows)
    best = names[: 1 + len(ranking["tied"])]
    line(f"{'Tied' if best[1:] else 'Best'} on validation: {'; '.join(best)}")
    tests = [
        (n, found) for n, g in zip(names, groups, strict=True) if (found := g.get("against_best"))
    ]
    if tests:
        line()
        pairs = [(n, f"{100 * t['difference']:+.1f}", paired_in_words(t)) for n, t in tests]
        table([f"against {names[0]}", "test points", "95% interval, in pairs"], pairs)
