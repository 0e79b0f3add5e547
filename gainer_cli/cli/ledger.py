"""The options of gainer reproduce that concern the ledger of results."""

from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from gainer_cli.errors import InputError

if TYPE_CHECKING:
    from gainer_cli.experiments.ledger.ledger import Ledger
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
    ledger: Annotated[
        Path | None, _option("A ledger of your own, in place of gainer's.", metavar="FOLDER")
    ] = None
    pages: Annotated[
        Path | None, _option("With --recorded: write the results pages here.", metavar="FOLDER")
    ] = None

    def open(
        self, name: str, request: "Request", dry_run: bool, config_dir: Path | None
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
        if self.record:
            _check_recordable(request)
        if self.record and not self.ledger and (config_dir or _is_installed(OWN_LEDGER)):
            raise InputError(
                "gainer's own ledger takes runs only in a checkout, and without --config-dir. "
                "Name a ledger of your own with --ledger FOLDER."
            )
        if self.ledger and not self.ledger.is_dir() and (self.ledger.exists() or not self.record):
            raise InputError(f"--ledger {self.ledger} is not a folder. --record makes a new one.")
        return Ledger(self.ledger or OWN_LEDGER, config_dir)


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
