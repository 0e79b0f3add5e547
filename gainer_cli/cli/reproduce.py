"""gainer reproduce."""

import shlex
from collections import Counter
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer
from typer import Argument, Option

from gainer_cli import __version__
from gainer_cli.cli import printing
from gainer_cli.cli.ledger import Recording, show_check
from gainer_cli.cli.options import Folders, Jobs, Json, Launch, LauncherKind, Overrides, grouped
from gainer_cli.errors import InputError
from gainer_cli.progress import console, note

if TYPE_CHECKING:
    from gainer_cli.experiments.plan import Request
    from gainer_cli.experiments.reproduce import Reproduction
    from gainer_cli.reports.report import Report


class Format(StrEnum):
    terminal = "terminal"
    markdown = "markdown"
    latex = "latex"
    csv = "csv"


def _scope(help: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="What to run", **more)


@dataclass(frozen=True)
class Scope:
    quick: Annotated[bool, _scope("One seed, few epochs and few minutes.", "--quick")] = False
    cached: Annotated[bool, _scope("Run nothing: show the finished runs.", "--cached")] = False
    dry_run: Annotated[bool, _scope("List the runs, and which are cached.", "--dry-run")] = False
    tune: Annotated[bool, _scope("Choose τ anew on validation data.", "--tune")] = False
    gpu: Annotated[bool, _scope("Fine-tune the large encoders with device=cuda.", "--gpu")] = False
    only: Annotated[
        list[str] | None,
        _scope("Run only cells with these settings, as 'model=sgr dataset=mr'. May be repeated."),
    ] = None
    seeds: Annotated[int | None, _scope("Run only the first N seeds.", min=1, metavar="N")] = None
    budget: Annotated[
        float | None,
        _scope(
            "Run the cheapest missing cells that fit in this processor time.", metavar="MINUTES"
        ),
    ] = None

    def request(self, overrides: list[str]) -> "Request":
        from gainer_cli.experiments.plan import Request

        if self.budget is not None and not self.budget > 0:
            raise InputError(f"--budget {self.budget:g} leaves no time. Give minutes above 0.")
        for flag in ("quick", "cached", "tune"):
            if self.budget is not None and getattr(self, flag):
                raise InputError(f"--budget does not go with --{flag}. Leave one of them out.")
        switches = (self.quick, self.cached, self.tune, self.gpu)
        return Request(tuple(overrides), *switches, tuple(self.only or ()), self.seeds, self.budget)


@grouped
def reproduce(
    name: Annotated[
        str, Argument(help="A name from `gainer list tables`, or tables, figures or all.")
    ],
    overrides: Overrides = None,
    jobs: Jobs = 1,
    launcher: Launch = LauncherKind.local,
    shown_as: Annotated[Format, Option("--format", help="What to print.")] = Format.terminal,
    as_json: Json = False,
    markdown: Annotated[
        Path | None, Option(help="Also write each table into its section of this file.")
    ] = None,
    *,
    scope: Scope,
    recording: Recording,
    folders: Folders,
) -> None:
    """Build a table or figure from its runs, beside the paper's figures."""
    from gainer_cli.config.report_files import read_reports
    from gainer_cli.experiments import reproduce as experiment
    from gainer_cli.experiments.launcher import choose_launcher
    from gainer_cli.experiments.ledger.recorder import Recorder
    from gainer_cli.experiments.runs import Runs
    from gainer_cli.reports import saving

    specs = read_reports(name, folders.config_dir)
    chosen, settings = choose_launcher(launcher.value, jobs, overrides or (), folders.config_dir)
    request, runs = scope.request(settings), Runs(folders.workspace(), chosen)
    ledger = recording.open(name, request, scope.dry_run, runs.workspace)
    recorder = Recorder(ledger, specs, runs, recording.anew) if recording.record else None
    if scope.dry_run:
        listed = experiment.list_runs(specs, request, runs, ledger, recorder)
        printing.emit({"runs": listed}, as_json, _show_runs)
        return
    if recording.check:
        from gainer_cli.experiments.ledger.spot_check import spot_check

        show_check(spot_check(specs, request, runs, ledger), as_json)
        return
    if recording.pages:
        from gainer_cli.experiments.ledger.pages import write_pages

        pages = [str(path) for path in write_pages(specs, ledger, recording.pages)]
        printing.emit({"pages": pages}, as_json, lambda _: note(f"Wrote {', '.join(pages)}"))
        return
    if markdown:
        saving.read_sections(markdown)

    made: Iterable[Reproduction]
    if recorder:
        made, place = experiment.record(specs, request, runs, recorder), "recorded"
    elif recording.recorded:
        made, place = experiment.from_ledger(specs, ledger), "recorded"
    else:
        made, place = experiment.reproduce(specs, request, runs, ledger), "quick" * scope.quick
    folder = folders.outputs / saving.REPORTS / place
    done, written = [], {}
    for each in made:
        done.append(each)
        written[each.report.name] = saving.write_report(each.report, folder)
        if not as_json:
            _show(each.report, shown_as, written[each.report.name].get("png"), len(specs) == 1)

    reports = [each.report for each in done]
    images = {each: paths["png"] for each, paths in written.items() if "png" in paths}
    provenance = _provenance(name, settings, scope, folders)
    if place == "recorded":
        provenance = f'Made by "gainer reproduce {name} --recorded" with gainer {__version__}.'
    page = saving.write_page(reports, images, provenance, folder / f"{name}.html")
    if markdown:
        note(f"Wrote {saving.write_document(reports, images, provenance, markdown)}")
    _finish(done, written, page, shown_as, as_json)


def _show(report: "Report", shown_as: Format, image: Path | None, alone: bool) -> None:
    from gainer_cli.reports import latex, layout, markdown, terminal

    if shown_as is Format.markdown:
        print(markdown.markdown(report, image.as_posix() if image else None))
    elif shown_as is Format.latex:
        print(latex.latex(report))
    elif shown_as is Format.terminal and (alone or report.has_values):
        for part in terminal.renderables(report, printing.console.width):
            printing.console.print(part)
        printing.line(f"Figure: {image}\n" if image else "")
    elif shown_as is Format.terminal:
        printing.line(f"{report.title}\n{layout.why_empty(report)}\n")


def _finish(
    done: list["Reproduction"],
    written: dict[str, dict[str, Path]],
    page: Path,
    shown_as: Format,
    as_json: bool,
) -> None:
    from gainer_cli.experiments.tau_search import lines_to_store
    from gainer_cli.reports import as_data

    choices, failed = [c for each in done for c in each.choices], sum(each.failed for each in done)
    if as_json:
        reports = [
            as_data.as_json(each.report)
            | {"files": {kind: str(path) for kind, path in written[each.report.name].items()}}
            for each in done
        ]
        tuned = [asdict(choice) for choice in choices]
        result = {"reports": reports, "html": str(page), "tuned": tuned, "failed": failed}
        printing.emit(result, as_json, print)
    elif shown_as is Format.csv:
        print(as_data.as_csv([each.report for each in done]), end="")
    for text in lines_to_store(choices):
        (printing.line if shown_as is Format.terminal and not as_json else console.print)(text)
    note(f"Wrote {page}, and Markdown, LaTeX, CSV and JSON beside it.")
    if failed:
        raise typer.Exit(1)


def _show_runs(result: dict[str, Any]) -> None:
    from gainer_cli.experiments.estimates import duration

    def time(seconds: float | None) -> str:
        return "" if seconds is None else duration(seconds)

    runs = result["runs"]
    rows = [
        (
            r["report"],
            r["stage"],
            r["status"],
            time(r["estimated_seconds"]),
            " ".join(r["overrides"]),
        )
        for r in runs
    ]
    printing.table(["table", "stage", "status", "about", "overrides"], rows, left=5)
    counts = Counter(run["status"] for run in runs)
    printing.line(", ".join([f"{len(runs):,} runs", *(f"{n:,} {s}" for s, n in counts.items())]))
    waiting = {
        (run["stage"], frozenset(run["overrides"])): run["estimated_seconds"]
        for run in runs
        if run["status"] == "not run"
    }
    if waiting:
        printing.line(f"Those not run take about {time(sum(waiting.values()))} of processor time.")


def _provenance(name: str, overrides: list[str], scope: Scope, folders: Folders) -> str:
    """The command without this machine's folders, which would mean nothing to a reader."""
    from gainer_cli.reports.hardware import hardware

    switches = [f"--{flag}" for flag in ("quick", "cached", "tune", "gpu") if getattr(scope, flag)]
    vectors = ["--vectors", folders.vectors.name] if folders.vectors else []
    command = shlex.join(["gainer", "reproduce", name, *overrides, *switches, *vectors])
    return f'Made by "{command}" with gainer {__version__} on {hardware()}.'
