"""Writes reports to disk: each in every format, and all together as HTML or Markdown."""

import json
import re
import shutil
from collections.abc import Mapping, Sequence
from pathlib import Path
from uuid import uuid4

from gainer_cli.errors import InputError
from gainer_cli.reports.as_data import as_csv, as_json
from gainer_cli.reports.html import html
from gainer_cli.reports.latex import latex
from gainer_cli.reports.markdown import brief, escape, markdown
from gainer_cli.reports.report import Report

REPORTS = "reports"

Files = dict[str, Path]


def write_report(report: Report, folder: Path) -> Files:
    """The files by suffix. A figure without values has no picture."""
    folder.mkdir(parents=True, exist_ok=True)
    pictures = {suffix: folder / f"{report.name}.{suffix}" for suffix in ("png", "pdf")}
    if report.plot and report.has_values:
        from gainer_cli.reports.figures import draw

        draw(report, list(pictures.values()))
    else:
        for stale in pictures.values():
            stale.unlink(missing_ok=True)
        pictures = {}
    texts = {
        "md": markdown(report, pictures["png"].name if pictures else None),
        "tex": latex(report),
        "csv": as_csv([report]),
        "json": json.dumps(as_json(report), indent=1, ensure_ascii=False) + "\n",
    }
    written = {
        kind: write_text(folder / f"{report.name}.{kind}", text) for kind, text in texts.items()
    }
    return written | pictures


def write_page(
    reports: Sequence[Report], images: Mapping[str, Path], provenance: str, path: Path
) -> Path:
    return write_text(path, html(reports, images, provenance))


def read_sections(path: Path) -> list[str]:
    """A Markdown document, cut before each second-level heading."""
    try:
        text = path.read_text(encoding="utf-8")
    except FileNotFoundError:
        return []
    except (IsADirectoryError, UnicodeError):
        raise InputError(f"{path} is not a Markdown file. Name another with --markdown.") from None
    return [section.rstrip() for section in re.split(r"(?m)^(?=## )", text) if section.strip()]


def write_document(
    reports: Sequence[Report], images: Mapping[str, Path], provenance: str, path: Path
) -> Path:
    """Each report with values replaces the section that has its title, and the rest stays.

    The images go into a folder beside the document that has the document's name.
    """
    sections = read_sections(path)
    places = {section.partition("\n")[0]: place for place, section in enumerate(sections)}
    for report in reports:
        image = None
        if report.name in images:
            image = f"{path.stem}-figures/{images[report.name].name}"
            (path.parent / image).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(images[report.name], path.parent / image)
        signed = f"{markdown(report, image)}\n<sub>{escape(provenance)}</sub>"
        place = places.get(signed.partition("\n")[0])
        if place is None:
            sections.append(signed if report.has_values else brief(report).rstrip())
        elif report.has_values:
            sections[place] = signed
    return write_text(path, "\n\n".join(sections) + "\n")


def write_text(path: Path, text: str) -> Path:
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.{uuid4().hex}")
    partial.write_text(text, encoding="utf-8", newline="\n")
    partial.replace(path)
    return path
