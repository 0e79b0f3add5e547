"""drift, and how a policy and a comparison of two models are shown."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from gainer_cli.cli.options import (
    Dates,
    InputColumns,
    Json,
    ReplaceReport,
    Report,
    checked_page,
    grouped,
)
from gainer_cli.cli.printing import CLASSES_SHOWN, Figures, Result, emit, line, percent, span, table
from gainer_cli.cli.saved_models import ModelDir
from gainer_cli.tables.specs import Forms

ROWS_SHOWN = 5
POLICY_SCORES = {
    "answered": "texts answered",
    "backed_off": "texts answered above a leaf",
    "precision": "answers that are right",
    "in_scope_recall": "in-scope texts answered rightly",
    "other_caught": "other texts caught",
}


@grouped
def drift(
    model_dir: ModelDir,
    file: Annotated[Path, Argument(help="New texts, such as the log of `serve`.")],
    *,
    by: Annotated[
        str | None,
        Option(metavar="COL", help="Split by this column, or by a date's month or year."),
    ] = None,
    report: Report = None,
    force: ReplaceReport = False,
    as_json: Json = False,
    dates: Dates = None,
    columns: InputColumns,
) -> None:
    """Say whether new texts still resemble the model's, and how the classes' shares have moved."""
    from gainer_cli.predicting.drift import in_two_lines
    from gainer_cli.predicting.watching import drift_of_file
    from gainer_cli.saved.model import SavedModel

    page, order = checked_page(report, force, [file], model_dir), Forms.of(None, dates).dates
    found = drift_of_file(SavedModel.open(model_dir), file, columns.input_spec(), by, order)
    result, summary = found.as_json(), in_two_lines(found.whole)
    if page.file:
        from gainer_cli.reports.drift_page import write_drift_page

        write_drift_page(page, f"{model_dir.resolve().name} on {file.name}", summary, result)
    emit(result, as_json, lambda each: _show_drift(each, summary))
    if found.whole.drifted:
        raise typer.Exit(1)


def show_policy(scores: Figures) -> None:
    rows = [
        (
            words,
            "" if scores[key] is None else percent(scores, key),
            span(scores[f"{key}_interval"]),
        )
        for key, words in POLICY_SCORES.items()
        if key in scores
    ]
    line()
    table(["", "share %", "95% interval"], rows)


def show_comparison(found: Result) -> None:
    if found["classes"]:
        line()
        rows = [(c["label"], c["n"], c["fixed"], c["broken"]) for c in found["classes"]]
        table(["changed most", "rows", "fixed", "broken"], rows)
    for kind in ("fixed", "broken"):
        if changed := found[f"{kind}_rows"][:ROWS_SHOWN]:
            line()
            rows = [(r["text"][:60], r["old"], r["new"], r["row"]) for r in changed]
            table([f"{found[kind]:,} {kind}", "old", "new", "row"], rows, left=3)
    is_clear = found["p_value"] < 0.05
    verdict = "worse" if found["worse"] else "better" if is_clear else "not clearly different"
    line()
    line(
        f"The new model is {verdict}: {percent(found, 'accuracy')}% against "
        f"{percent(found, 'old_accuracy')}% on {found['n']:,} rows, a difference of "
        f"{100 * found['difference']:+.1f} points (95% interval {span(found['interval'])}, "
        f"p = {found['p_value']:.2g})."
    )


def _show_drift(result: Result, summary: list[str]) -> None:
    classes = sorted(result["classes"], key=lambda c: -abs(c["estimated"] - c["trained"]))
    rows = [
        (c["label"], percent(c, "trained"), percent(c, "estimated"), span(c["interval"]))
        for c in classes[:CLASSES_SHOWN]
    ]
    table(["class", "when fitted %", "now %", "95% interval"], rows)
    if classes[CLASSES_SHOWN:]:
        line(f"These {CLASSES_SHOWN} of {len(classes)} classes moved most; --json lists all.")
    if groups := result.get("groups"):
        line()
        moved = [result["classes"].index(each) for each in classes[:3]]
        names = [f"{result['classes'][c]['label']} %" for c in moved]
        table(
            ["group", "texts", "unfamiliar %", "drifted", *names],
            [
                (
                    *(g["group"], f"{g['n']:,}", percent(g, "unfamiliar"), "yes" * g["drifted"]),
                    *(percent(g["classes"][c], "estimated") for c in moved),
                )
                for g in groups
            ],
        )
    if result["examples"]:
        line()
        table(["typical unfamiliar texts"], [[text] for text in result["examples"]])
    line()
    line("\n".join(summary))
