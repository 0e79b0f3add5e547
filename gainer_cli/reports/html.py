"""All reports as one HTML page that needs no other file, no script and no network."""

from base64 import b64encode
from collections.abc import Mapping, Sequence
from pathlib import Path

from gainer_cli.reports.layout import grids, why_empty
from gainer_cli.reports.report import Report
from gainer_cli.reports.templating import rendered


def html(reports: Sequence[Report], images: Mapping[str, Path], provenance: str) -> str:
    """`images` holds the PNG file of each figure, by the report's name."""
    return rendered(
        "results.html",
        reports=reports,
        provenance=provenance,
        images={name: b64encode(file.read_bytes()).decode() for name, file in images.items()},
        cells={r.name: {(c.row, c.column): c for c in r.cells if c.runs} for r in reports},
        grids=grids,
        why_empty=why_empty,
    )
