"""What `fit` tells a person."""

import shlex

from rich.filesize import decimal

from gainer_cli.cli.printing import Result, line, percent, show_report, table

CLASSES_SHOWN = 30


def show_fit(result: Result, source: list[str]) -> None:
    """`source` names the files and their text columns, as another command would take them."""
    if scores := result["validation"]:
        show_report(scores["method"], scores)
        _show_answered(result["answered"], "Tags kept" if "micro_f1" in scores else "Rows answered")
        line()
    if result["graph"]:
        _show_graph(result["graph"])
    if result["overview"]:
        _show_overview(result["overview"])
        _show_how_to_check(result["path"], source)
    if "tuning" in result:
        line(result["tuning"]["message"])
    labelled = result["rows"] - result["unlabelled"]
    counts = {"labelled": labelled, "unlabelled": result["unlabelled"]}
    rows = " and ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    line(
        f"Saved {result['model']} to {result['path']}, trained on {rows} rows in "
        f"{len(result['labels'])} classes ({result['seconds']:.0f} s)."
    )
    if old := result["replaced"]:
        size = (
            decimal(old["bytes"])
            if old["labelled"] is None
            else f"{old['labelled']:,} labelled rows"
        )
        line(
            f"It replaces a model of {size}, {_accuracy(old['validation'])}. The new one has "
            f"{labelled:,} labelled rows, {_accuracy(scores)}."
        )


def _accuracy(scores: Result | None) -> str:
    if scores and "micro_f1" in scores:
        return f"micro F1 {percent(scores, 'micro_f1')}%"
    return f"accuracy {percent(scores, 'accuracy')}%" if scores else "not assessed"


def _show_answered(shares: dict[str, float | None], what: str) -> None:
    parts = (
        f"{'too few to promise' if share is None else f'{100 * share:.0f}%'} at {precision}"
        for precision, share in shares.items()
    )
    line(f"{what} with `predict --precision`: {', '.join(parts)}.")


def _show_graph(graph: Result) -> None:
    isolated = f"; {graph['isolated']:,} node(s) have none" if graph["isolated"] else ""
    line(
        f"The graph has {graph['nodes']:,} nodes and {graph['edges']:,} edges"
        f"{isolated or '; no node is isolated'}."
    )
    if alone := graph["features_alone"]:
        line(
            f"The features alone give {_accuracy(alone)}. With the edges, the model gains "
            f"{100 * graph['gain']:+.1f} points."
        )
    line()


def _show_overview(overview: Result) -> None:
    classes = sorted(overview["classes"], key=lambda each: -each["share"])
    quoted = 2 if len(classes) <= CLASSES_SHOWN // 2 else 1
    rows = [
        (each["label"] if i == 0 else "", f"{percent(each, 'share'):>5}" if i == 0 else "", text)
        for each in classes[:CLASSES_SHOWN]
        for i, text in enumerate(each["typical"][:quoted] or [""])
    ]
    table(["class", "share %", "most typical texts"], rows, left=3)
    if classes[CLASSES_SHOWN:]:
        line(f"These are the {CLASSES_SHOWN} largest of {len(classes)} classes; --json lists all.")
    line()
    if overview["empty"]:
        line(f"Attracting next to nothing: {', '.join(overview['empty'])}. Describe or drop them.")
    for pair in overview["alike"]:
        line(f"Hard to tell apart: {' and '.join(pair['labels'])}. Describe how they differ.")


def _show_how_to_check(model: str, source: list[str]) -> None:
    line("With no labels, no accuracy can be measured, and confidence is not calibrated.")
    line("To check the model, label 50 random rows:")
    line(f"  {shlex.join(['gainer', 'suggest', *source])} --random -n 50 -o check.csv")
    line(f"  {shlex.join(['gainer', 'eval', '--model-dir', model])} --file check.csv --label label")
    line()
