"""gainer clean."""

from pathlib import Path
from typing import Annotated, Any

from rich.filesize import decimal
from typer import Option

from gainer_cli.cli import printing
from gainer_cli.cli.options import Json, Outputs
from gainer_cli.errors import InputError


def clean(
    damaged: Annotated[
        bool, Option("--damaged", help="Remove what fails its checksums, and unfinished work.")
    ] = False,
    stage: Annotated[
        list[str] | None, Option(help="Remove this stage's artifacts. May be repeated.")
    ] = None,
    everything: Annotated[bool, Option("--all", help="Remove every stage's artifacts.")] = False,
    as_json: Json = False,
    outputs: Outputs = Path("outputs"),
) -> None:
    """Show what the outputs folder holds, and on request remove artifacts from it."""
    from gainer_cli.artifacts import cleaning
    from gainer_cli.artifacts.store import STAGES

    if everything and (damaged or stage):
        raise InputError(
            "--all removes every artifact. Give it alone, or use --damaged or --stage."
        )
    result: dict[str, Any] = {"path": str(outputs)}
    if damaged or stage or everything:
        result |= cleaning.clean(outputs, stage or STAGES, damaged)
    printing.emit(result | cleaning.survey(outputs), as_json, _show)


def _show(result: dict[str, Any]) -> None:
    rows = [
        (stage, held["artifacts"], held["unfinished"], decimal(held["bytes"]))
        for stage, held in result["stages"].items()
    ]
    rows.append(("reports and other files", "", "", decimal(result["other_bytes"])))
    printing.table([result["path"], "artifacts", "unfinished", "size"], rows)
    if "removed" not in result:
        printing.line("Nothing was removed. To remove, add --damaged, --stage NAME or --all.")
        return
    printing.line(f"Removed {len(result['removed'])} folders, {decimal(result['freed_bytes'])}.")
    for path, reason in result["kept"].items():
        printing.line(f"Kept {path}: {reason}.")
