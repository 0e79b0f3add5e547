"""fit, predict, and eval, which scores a run or a saved model."""

import math
from dataclasses import fields, replace
from pathlib import Path
from time import perf_counter
from typing import Annotated

from typer import Argument, Exit, Option

from gainer_cli.cli import printing
from gainer_cli.cli.live import show_comparison, show_policy
from gainer_cli.cli.options import (
    Columns,
    File,
    FilesAndOverrides,
    Folders,
    InputColumns,
    Json,
    Other,
    Overrides,
    Precision,
    Reject,
    ReplaceReport,
    Report,
    Track,
    Writing,
    as_typed,
    checked_page,
    files_and_overrides,
    grouped,
)
from gainer_cli.cli.saved_models import ModelDir
from gainer_cli.cli.stages import Force, run_and_print
from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_PREDICT_JOBS


@grouped
def fit(
    arguments: FilesAndOverrides,
    *,
    output: Annotated[Path, Option("-o", "--output", help="The folder to save the model in.")],
    time: Annotated[
        float | None,
        Option(metavar="MINUTES", help="How long preset=best may take. The default is 30."),
    ] = None,
    traffic: Annotated[
        Path | None,
        Option(
            help="A labelled random sample of live texts, on which the promises then rest.",
            rich_help_panel="Promises",
        ),
    ] = None,
    other: Other = None,
    precision: Precision = None,
    reject: Reject = None,
    report: Report = None,
    force: ReplaceReport = False,
    as_json: Json = False,
    columns: Columns,
    folders: Folders,
) -> None:
    """Train a classifier on labels or on class names alone, say how good it is, and save it."""
    from gainer_cli.cli.fit_printing import earlier_model, show_fit
    from gainer_cli.cli.next_step import Typed
    from gainer_cli.datasets.own_files import read_own_files
    from gainer_cli.fitting import fit as fitting
    from gainer_cli.fitting.config import FitConfig
    from gainer_cli.saved.folder import check_destination, write_files

    if columns.label is None and columns.classes is None:
        raise InputError(
            "Name the column that holds the labels with --label. If there are none, list the "
            "classes in a file, one a line, and name it with --classes."
        )
    files, overrides = files_and_overrides(arguments)
    if traffic and traffic.resolve() in map(Path.resolve, files):
        raise InputError(f"{traffic} is named twice. Give it only after --traffic.")
    own = replace(
        columns.of_files([*files, *filter(None, [traffic])]), traffic=traffic, other=other
    )
    workspace = folders.workspace()
    check_destination(output, workspace.outputs)
    page = checked_page(report, force, own.inputs, output)
    config = FitConfig.of(overrides, workspace, own.kind)
    if time is not None:
        if not config.run.tuning.minutes:
            raise InputError("--time is the budget of preset=best. Add that, or leave --time out.")
        if not 0 < time < math.inf:
            raise InputError(f"--time {time:g} is no budget. Give minutes above 0.")
        config = FitConfig.of([*overrides, f"tuning.minutes={time}"], workspace, own.kind)
    config = replace(config.promising(precision, reject), baseline=bool(page.file))
    result = fitting.fit(read_own_files(own), config)
    replaced = earlier_model(output)
    write_files(result.model.files, output)
    if result.baseline:
        from gainer_cli.reports.model_page import write_page

        write_page(page, result.tested_rows(), result.baseline)
    reading = {each.name: getattr(columns, each.name) for each in fields(InputColumns)}
    source = [*map(str, files), *as_typed(InputColumns(**reading))]
    found = result.as_json() | {"path": str(output), "replaced": replaced}
    typed = Typed(str(output), source, [*map(str, files), *as_typed(columns)])
    printing.emit(found, as_json, lambda _: show_fit(result, typed, replaced))


@grouped
def predict(
    model_dir: ModelDir,
    file: Annotated[
        Path | None, Argument(help="A table, or one text a line in a .txt file or on - (stdin).")
    ] = None,
    *,
    top_k: Annotated[int, Option(min=1, help="Give the K likeliest classes.")] = 1,
    threshold: Annotated[
        float, Option(min=0, max=1, help="Leave a prediction empty below this confidence.")
    ] = 0.0,
    reject: Reject = None,
    precision: Precision = None,
    explain: Annotated[
        bool, Option("--explain", help="Add each prediction's reason, radius and neighbours.")
    ] = False,
    writing: Writing,
    jobs: Annotated[
        int, Option(min=1, max=MAX_PREDICT_JOBS, help="Processes to share the texts among.")
    ] = 1,
    columns: InputColumns,
) -> None:
    """Label new texts or nodes with a saved model. The columns default to those of `fit`."""
    from gainer_cli.predicting import files
    from gainer_cli.runtime.answering import Request

    request = Request(top_k, threshold, reject, precision)
    output = writing.of_command("predict")
    files.predict(model_dir, file, columns.input_spec(), request, output, explain, jobs)


@grouped
def evaluate(
    overrides: Overrides = None,
    force: Force = False,
    as_json: Json = False,
    file: File = None,
    model_dir: Annotated[Path | None, Option(help="Score this saved model on --file.")] = None,
    report: Report = None,
    seen: Annotated[
        bool, Option("--seen", help="Also score the rows that the saved model was trained on.")
    ] = False,
    against: Annotated[
        Path | None,
        Option(
            metavar="OLD_DIR", help="Compare with this model, and exit with 1 if ours is worse."
        ),
    ] = None,
    other: Other = None,
    precision: Precision = None,
    reject: Reject = None,
    track: Track = None,
    *,
    columns: Columns,
    folders: Folders,
) -> None:
    """Score a trained model on the test rows, or a saved model on new labelled rows."""
    if model_dir is None:
        given: dict[str, object] = {
            "report": report,
            "seen": seen or None,
            "against": against,
            "other": other,
        }
        given |= {"precision": precision, "reject": reject}
        for option in (name for name, value in given.items() if value is not None):
            raise InputError(f"--{option} is for a saved model. Name one with --model-dir.")
        return run_and_print("eval", overrides, file, force, as_json, columns, folders, track)
    if file is None or overrides or track:
        raise InputError(
            "--model-dir takes the labelled rows from --file, and no KEY=VALUE or --track."
        )
    if columns.classes or columns.weight or columns.balance or columns.group or columns.split:
        raise InputError(
            "--classes, --weight, --balance, --group and --split are for training, and a saved "
            "model is scored on every row alike. Leave them out."
        )
    from gainer_cli.predicting.scoring import LabelOptions, score, tally_of
    from gainer_cli.runtime.answering import Request
    from gainer_cli.saved.model import SavedModel

    started, page = perf_counter(), checked_page(report, force, [file], model_dir)
    saved, old = SavedModel.open(model_dir), SavedModel.open(against) if against else None
    names, spec = tuple(columns.label or ()), columns.input_spec()
    labels = LabelOptions(names, columns.exact_labels, columns.tags, seen, other)
    ours = tally_of(saved, file, spec, labels, Request(reject=reject, precision=precision))
    theirs = tally_of(old, file, spec, labels, Request(precision=0)) if old else None
    rows = (scored := score(ours, labels, theirs)).rows
    if page.file:
        from gainer_cli.fitting.baseline import baseline_for
        from gainer_cli.reports.model_page import write_page

        write_page(page, rows, baseline_for(saved, rows))
    result = {
        **{"stage": "eval", "path": str(model_dir), "cached": False, "dataset": str(file)},
        **{
            "task": saved.about.task,
            "model": saved.about.model,
            "seed": saved.about.config["seed"],
        },
        **{"validation": saved.validation, **scored.as_json()},
        "seconds": round(perf_counter() - started, 3),
    }
    printing.emit(result, as_json, _show_scored)
    if scored.comparison and scored.comparison.paired.is_worse:
        raise Exit(1)
    return None


def _show_scored(result: printing.Result) -> None:
    printing.show_report("test", result["test"])
    if "policy" in result:
        show_policy(result["policy"])
    if "comparison" in result:
        show_comparison(result["comparison"])
