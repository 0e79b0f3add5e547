"""How every command reads its options and lays out its help."""

import re
from collections import Counter
from typing import Any

from typer.core import TyperCommand, TyperGroup

from gainer_cli.errors import InputError

COMMON_OPTIONS = ("file", "text", "label", "classes", "output")
PANELS = (None, "Promises", "Other columns and kinds of label", "Graphs", "File format")
PLACEHOLDERS = {"bool": "", "int": "N", "float": "NUMBER", "path": "PATH", "str": "TEXT"}


class Group(TyperGroup):
    def get_params(self, ctx: Any) -> list[Any]:
        return _for_help(super().get_params(ctx), ctx)


class Command(TyperCommand):
    def get_params(self, ctx: Any) -> list[Any]:
        return _for_help(super().get_params(ctx), ctx)

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        """Refuse a repeated option that takes one value, of which Typer would keep the last."""
        given = [] if ctx.resilient_parsing else self.make_parser(ctx).parse_args([*args])[2]
        for option, count in Counter(given).items():
            if count > 1 and not (option.multiple or getattr(option, "is_flag", False)):
                raise InputError(f"{option.opts[-1]} is given {count} times. Give it once.")
        return super().parse_args(ctx, args)


def _for_help(parameters: list[Any], ctx: Any) -> list[Any]:
    """Put the common options first, and show a placeholder where Typer shows a Python type."""
    arguments = [each for each in parameters if each.param_type_name == "argument"]
    options = [each for each in parameters if each.param_type_name != "argument"]
    for each in parameters:
        if show := getattr(each, "display_type", None):  # older releases of Typer show no types
            kind = re.sub(r"list|[<>\[\]]| range", "", show(ctx))
            if each in arguments:
                each.display_type_rich = lambda ctx: ""
            elif each.metavar is None or kind == "bool":
                each.metavar = PLACEHOLDERS.get(kind, kind)
    return arguments + sorted(options, key=_place)


def _place(option: Any) -> tuple[int, bool]:
    panel = getattr(option, "rich_help_panel", None)
    place = PANELS.index(panel) if panel in PANELS else len(PANELS)
    return place, option.name not in COMMON_OPTIONS
