"""gainer config."""

import json
from typing import Annotated, Any

from typer import Option

from gainer_cli.cli import printing
from gainer_cli.cli.options import Folders, Json, Overrides, grouped

WIDEST_VALUE = 60


@grouped
def config(
    overrides: Overrides = None,
    fit: Annotated[bool, Option("--fit", help="As `fit` would compose them for a file.")] = False,
    changed: Annotated[bool, Option("--changed", help="Leave out the defaults.")] = False,
    as_json: Json = False,
    *,
    folders: Folders,
) -> None:
    """Show the final settings, and where each changed one came from."""
    from gainer_cli.config.compose import compose_with_origins
    from gainer_cli.config.origins import settings_with_origins
    from gainer_cli.config.overrides import parse
    from gainer_cli.config.precedence import OWN_DATASET
    from gainer_cli.fitting.config import DEFAULT_MODEL

    typed = overrides or ()
    for_a_file = fit or parse(typed).get("dataset") == OWN_DATASET
    model = DEFAULT_MODEL if fit else None
    composed = compose_with_origins(
        typed, folders.workspace(), model, "texts" if for_a_file else None
    )
    found = settings_with_origins(composed)
    result = {
        "settings": {key: each.value for key, each in found.items() if each.origin or not changed},
        "origins": {key: each.origin for key, each in found.items() if each.origin},
    }
    printing.emit(result, as_json, _show)


def _show(result: printing.Result) -> None:
    rows = [
        (key, _as_text(value), result["origins"].get(key, ""))
        for key, value in result["settings"].items()
    ]
    printing.table(["setting", "value", "from"], rows, left=3)


def _as_text(value: Any) -> str:
    text = value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)
    too_long = isinstance(value, dict | list) and len(text) > WIDEST_VALUE
    return f"{text[: WIDEST_VALUE - 3]}..." if too_long else text
