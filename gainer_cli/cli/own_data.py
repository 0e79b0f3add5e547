"""fit, predict, and eval, which scores a run or a saved model."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from gainer_cli.cli import printing
from gainer_cli.cli.options import Columns, File, Folders, InputColumns, Json, Overrides, grouped
from gainer_cli.cli.saved_models import ModelDir
from gainer_cli.cli.stages import Force, run_and_print
from gainer_cli.errors import InputError
from gainer_cli.limits import MAX_PREDICT_JOBS


@grouped
def fit(
    file: Annotated[Path, Argument(help="CSV, TSV, JSON Lines, Parquet or xlsx.")],
    overrides: Overrides = None,
    *,
    output: Annotated[Path, Option("-o", "--output", help="The folder to save the model in.")],
    as_json: Json = False,
    columns: Columns,
    folders: Folders,
) -> None:
    """Train a classifier on your own table, say how good it is, and save it."""
    from gainer_cli.classifier import fitting

    result = fitting.fit(overrides or (), folders.workspace(columns.user_data(file)), output)
    printing.emit(result, as_json, printing.show_fit)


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
    explain: Annotated[
        bool, Option("--explain", help="Add what lies behind each prediction, and its radius.")
    ] = False,
    output: Annotated[
        Path | None, Option("-o", "--output", help="Write here, in the format of its suffix.")
    ] = None,
    safe_cells: Annotated[
        bool, Option("--safe-cells", help="Escape CSV cells that a spreadsheet would run.")
    ] = False,
    jobs: Annotated[
        int, Option(min=1, max=MAX_PREDICT_JOBS, help="Processes to share the texts among.")
    ] = 1,
    columns: InputColumns,
) -> None:
    """Label new texts or nodes with a saved model. The columns default to those of `fit`."""
    from gainer_cli.classifier import predicting
    from gainer_cli.runtime.answering import Request

    request, out = Request(top_k, threshold), predicting.Output(output, explain, safe_cells)
    predicting.predict(model_dir, file, columns.input_spec(), request, out, jobs)


@grouped
def evaluate(
    overrides: Overrides = None,
    force: Force = False,
    as_json: Json = False,
    file: File = None,
    model_dir: Annotated[Path | None, Option(help="Score this saved model on --file.")] = None,
    *,
    columns: Columns,
    folders: Folders,
) -> None:
    """Score a trained model on the test rows, or a saved model on new labelled rows."""
    if model_dir is None:
        return run_and_print("eval", overrides, file, force, as_json, columns, folders)
    if file is None or overrides:
        raise InputError("--model-dir takes the labelled rows from --file, and no KEY=VALUE.")
    from gainer_cli.classifier.scoring import score

    result = score(model_dir, file, columns.input_spec(), columns.label)
    return printing.emit(result, as_json, lambda _: printing.show_report("test", result["test"]))
