"""The options of gainer reproduce that concern the ledger of results."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Exit, Option

from gainer_cli.cli import printing
from gainer_cli.errors import InputError

if TYPE_CHECKING:
    from gainer_cli.config.workspace import Workspace
    from gainer_cli.experiments.ledger.ledger import Ledger
    from gainer_cli.experiments.ledger.spot_check import Comparison
    from gainer_cli.experiments.plan import Request


def _option(help: str, *names: str, **more: Any) -> Any:
    return Option(*names, help=help, rich_help_panel="The ledger of results", **more)


@dataclass(frozen=True)
class Recording:
    recorded: Annotated[bool, _option("Run nothing: show the ledger's table.", "--recorded")] = (
        False
    )
    record: Annotated[bool, _option("Run what the ledger lacks, and add it.", "--record")] = False
    anew: Annotated[bool, _option("With --record: replace what it has too.", "--anew")] = False
    check: Annotated[
        bool, _option("Run a sample of cells anew, and compare them with the ledger.", "--check")
    ] = False
    ledger: Annotated[
        Path | None, _option("A ledger of your own, in place of gainer's.", metavar="FOLDER")
    ] = None
    pages: Annotated[
        Path | None, _option("With --recorded: write the results pages here.", metavar="FOLDER")
    ] = None

    def open(
        self, name: str, request: "Request", dry_run: bool, workspace: "Workspace"
    ) -> "Ledger":
        from gainer_cli.experiments.ledger.ledger import OWN_LEDGER, Ledger
        from gainer_cli.experiments.plan import Request

        if self.anew and not self.record:
            raise InputError("--anew replaces records. Add --record.")
        if self.pages and not (self.recorded and name == "all"):
            raise InputError("The pages show the whole ledger: reproduce all --recorded --pages.")
        if self.recorded and (self.record or dry_run or request != Request()):
            raise InputError(
                "--recorded shows the ledger as it is. Leave out the overrides, --record and the "
                "options that choose what to run."
            )
        changed = replace(request, only=(), seeds=None, budget=None, gpu=False) != Request()
        if self.check and (self.record or self.recorded or dry_run or changed):
            raise InputError(
                "--check repeats the ledger's runs as they were. Of the options that choose what "
                "to run, it takes only --only, --seeds, --budget and --gpu."
            )
        if self.record:
            _check_recordable(request)
        if self.record and not self.ledger and (workspace.config_dir or _is_installed(OWN_LEDGER)):
            raise InputError(
                "gainer's own ledger takes runs only in a checkout, and without --config-dir. "
                "Name a ledger of your own with --ledger FOLDER."
            )
        if self.ledger and not self.ledger.is_dir() and (self.ledger.exists() or not self.record):
            raise InputError(f"--ledger {self.ledger} is not a folder. --record makes a new one.")
        return Ledger(self.ledger or OWN_LEDGER, workspace)


def _is_installed(ledger: Path) -> bool:
    return ledger.parent == Path(__file__).parents[1]


def _check_recordable(request: "Request") -> None:
    changes = [each for each in request.overrides if not each.startswith("device=")]
    changes += ["--quick"] * request.quick + ["--tune"] * request.tune
    if changes:
        raise InputError(
            f"The ledger holds a table as its file defines it, so --record does not go with "
            f"{changes[0]}. Change the table's or the model's file, or leave out --record."
        )


def show_check(comparisons: Iterable["Comparison"], as_json: bool) -> None:
    """Print each comparison as it arrives, and exit with 1 if one disagrees."""
    done = []
    for each in comparisons:
        done.append(asdict(each))
        found = each.error if each.measured is None else f"{100 * each.measured:.1f} now"
        verdict = "agrees" if each.agrees else "DISAGREES"
        if not as_json:
            recorded = f"{100 * each.recorded:.1f} recorded"
            printing.line(f"{each.cell}, seed {each.seed} {verdict}: {recorded}, {found}")
    wrong = sum(not each["agrees"] for each in done)
    summary = f"{len(done) - wrong} of {len(done)} runs agree with the ledger."
    printing.emit({"checked": done, "disagree": wrong}, as_json, lambda _: printing.line(summary))
    if wrong:
        raise Exit(1)
