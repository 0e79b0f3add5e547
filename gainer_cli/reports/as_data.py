"""Reports as data: one record for each cell, with the folders of its runs. Scores are 0 to 1."""

import csv
import io
from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from gainer_cli.reports.report import TESTED, Cell, Report

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")


def as_json(report: Report) -> dict[str, Any]:
    return {
        "name": report.name,
        "title": report.title,
        "cells": [_record(cell) | {"samples": list(cell.samples)} for cell in report.cells],
        "comparisons": [asdict(comparison) for comparison in report.comparisons],
        "notes": report.notes,
    }


def as_csv(reports: Sequence[Report]) -> str:
    rows = []
    for report in reports:
        tests = {(test.row, test.column): test for test in report.comparisons}
        for cell in report.cells:
            test = tests.get((cell.row, cell.column)) if cell.measure in TESTED else None
            welch = {"baseline": test and test.baseline, "p": test and test.p}
            lists = {"overrides": " ".join(cell.overrides), "runs": ";".join(cell.runs)}
            rows.append({"report": report.name} | _record(cell) | welch | lists)
    text = io.StringIO()
    writer = csv.DictWriter(text, list(rows[0]), lineterminator="\n")
    writer.writeheader()
    writer.writerows({key: _inert(value) for key, value in row.items()} for row in rows)
    return text.getvalue()


def _record(cell: Cell) -> dict[str, Any]:
    return {
        "row": cell.row,
        "column": cell.column,
        "measure": cell.measure,
        "x": cell.x,
        "value": cell.value,
        "deviation": cell.deviation,
        "n": cell.spread.n if cell.spread else 0,
        "over": cell.over,
        "published": cell.published and cell.published.value,
        "published_deviation": cell.published and cell.published.deviation,
        "difference": cell.difference,
        "reason": cell.reason,
        "remark": cell.remark,
        "overrides": list(cell.overrides),
        "runs": list(cell.runs),
    }


def _inert(value: Any) -> Any:
    """A leading apostrophe keeps a spreadsheet from running a name as a formula."""
    return f"'{value}" if isinstance(value, str) and value.startswith(FORMULA_STARTS) else value
