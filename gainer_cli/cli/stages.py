"""The five stage commands, and sweep."""

import shlex
from collections.abc import Callable
from typing import TYPE_CHECKING, Annotated

import typer

from gainer_cli.cli import printing
from gainer_cli.cli.options import (
    Columns,
    File,
    Folders,
    Jobs,
    Json,
    Launch,
    LauncherKind,
    Overrides,
    Track,
    as_typed,
    grouped,
)
from gainer_cli.errors import GainerError, InputError
from gainer_cli.limits import MAX_SWEEP_RUNS
from gainer_cli.progress import collecting
from gainer_cli.tables.specs import OwnFiles

if TYPE_CHECKING:
    from gainer_cli.datasets.dataset import Dataset
    from gainer_cli.experiments.tracking import Tracker

Force = Annotated[bool, typer.Option("--force", help="Redo this stage even if it is cached.")]


def run_and_print(
    stage: str,
    overrides: Overrides,
    file: File,
    force: bool,
    as_json: bool,
    c: Columns,
    f: Folders,
    track: str | None = None,
) -> None:
    from gainer_cli.config.compose import compose
    from gainer_cli.pipeline import run_stage, stored

    workspace, files = f.workspace(), c.own_files(file)
    config = compose(_settings(files, overrides), workspace, own=files.kind if files else None)
    if track and stage not in ("train", "eval"):
        raise InputError("--track sends trained runs. Give it to train, eval or sweep.")
    tracker = _tracker(track)
    with collecting() as messages:
        dataset = _read(files)
    with stored(dataset, workspace) as own:
        result = run_stage(stage, config, workspace, force, own)
    if stage == "preprocess" and messages.warnings:
        result["warnings"] = messages.warnings
    printing.emit(result, as_json, printing.show_stage)
    if tracker:
        tracker.send([result])


def _settings(files: OwnFiles | None, overrides: Overrides) -> list[str]:
    return [*(files.split_settings if files else ()), *(overrides or ())]


def _tracker(uri: str | None) -> "Tracker | None":
    if uri is None:
        return None
    from gainer_cli.experiments.tracking import Tracker

    return Tracker(uri)


def _read(files: OwnFiles | None) -> "Dataset | None":
    from gainer_cli.datasets.own_files import read_own_files

    return read_own_files(files) if files else None


def stage_command(stage: str) -> Callable[..., None]:
    @grouped
    def command(
        overrides: Overrides = None,
        force: Force = False,
        as_json: Json = False,
        file: File = None,
        track: Track = None,
        *,
        columns: Columns,
        folders: Folders,
    ) -> None:
        run_and_print(stage, overrides, file, force, as_json, columns, folders, track)

    return command


@grouped
def sweep(
    overrides: Overrides = None,
    jobs: Jobs = 1,
    launcher: Launch = LauncherKind.local,
    trials: Annotated[
        int | None, typer.Option(min=1, max=MAX_SWEEP_RUNS, help="Search with this many trials.")
    ] = None,
    time: Annotated[
        float | None, typer.Option(min=0.001, metavar="MINUTES", help="Search for about this long.")
    ] = None,
    track: Track = None,
    as_json: Json = False,
    file: File = None,
    *,
    columns: Columns,
    folders: Folders,
) -> None:
    """Run all combinations, as of tau=0.05,0.1, or search ranges, and rank on validation."""
    from gainer_cli.experiments import sweep as experiment
    from gainer_cli.experiments.launcher import choose_launcher
    from gainer_cli.experiments.search import Budget, search
    from gainer_cli.pipeline import stored

    workspace, files = folders.workspace(), columns.own_files(file)
    chosen, settings = choose_launcher(
        launcher.value, jobs, _settings(files, overrides), folders.config_dir
    )
    tracker = _tracker(track)
    with stored(_read(files), workspace) as own:
        if trials or time:
            result = search(settings, workspace, chosen, Budget(trials, time), own)
        else:
            result = experiment.sweep(settings, workspace, chosen, own)
        winner = result["best"]
        best = experiment.fit_overrides(winner, workspace, own) if own and winner else None
    failed = result["failed"]
    if not result["runs"] and len({failure["error"] for failure in failed}) == 1:
        raise (InputError if failed[0]["exit_status"] == 2 else GainerError)(failed[0]["error"])
    typed = [str(file), *as_typed(columns), *as_typed(folders), "-o", "model"]
    result["fit"] = None if best is None else shlex.join(["gainer", "fit", *typed, *best])
    printing.emit(result, as_json, printing.show_sweep)
    if tracker:
        tracker.send(
            [*result["runs"], *(run for t in result.get("trials", ()) for run in t["runs"])]
        )
    if failed:
        raise typer.Exit(1)
