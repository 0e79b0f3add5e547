"""One self-contained page on how good a classifier is. It has no script and loads nothing."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np

from gainer_cli import __version__
from gainer_cli.datasets.dataset import names_in
from gainer_cli.progress import printable
from gainer_cli.reports import model_plots
from gainer_cli.training.targets import Target, target_of

CLASSES_SHOWN, PAIRS_SHOWN, MISTAKES_SHOWN = 20, 15, 25
LONGEST_TEXT = 400
OVERALL = {"accuracy": "Accuracy %", "micro_f1": "Micro F1 %", "macro_f1": "Macro F1 %"}
STYLE = """
body { font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; max-width: 62rem; margin: 2rem auto;
  padding: 0 1rem }
h1 { font-size: 1.5rem; overflow-wrap: anywhere } h2 { font-size: 1.1rem; margin: 2.2rem 0 0.2rem }
p, figcaption, small { color: #555 } p { margin: 0.2rem 0 0.6rem }
table { border-collapse: collapse; width: 100% }
th, td { padding: 0.25rem 0.6rem; border-bottom: 1px solid #e3e3e3; text-align: right;
  vertical-align: top; white-space: nowrap; font-variant-numeric: tabular-nums }
th { border-bottom-color: #888 }
.text { text-align: left; white-space: normal; overflow-wrap: anywhere; min-width: 9rem }
.plots { display: flex; flex-wrap: wrap; gap: 1rem } figure { flex: 1 1 20rem; margin: 0 }
svg { width: 100%; height: auto }
summary { cursor: pointer; color: #1f5fa8; padding: 0.5rem 0.6rem }
"""


@dataclass(frozen=True)
class AnsweredRows:
    """A model's answers for labelled rows. `method` says where those come from."""

    title: str
    method: str
    classes: list[str]
    texts: list[str]
    labels: np.ndarray
    given: np.ndarray
    claims: tuple[np.ndarray, ...]

    @property
    def target(self) -> Target:
        return target_of(self.labels)

    @property
    def right(self) -> np.ndarray:
        """Of each claim: a row, a class or tag given to it, and the confidence."""
        return self.target.are_true(self.labels, *self.claims[:2])

    def report(self, given: np.ndarray) -> dict[str, Any]:
        return self.target.report(self.labels, given, self.classes, PAIRS_SHOWN)


def model_page(judged: AnsweredRows, baseline: dict[str, Any] | str) -> str:
    """`baseline` has the scores of TF-IDF + SVM on the same rows, or says why there are none."""
    scores, right, confidence = judged.report(judged.given), judged.right, judged.claims[2]
    sections = [
        f"<h1>{_text(judged.title)}</h1><p>{len(judged.labels):,} rows. {_text(judged.method)}</p>",
        _scores(judged, scores, baseline),
        "<h2>When to trust it</h2><div class=plots>",
        _figure(
            model_plots.reliability(confidence, right),
            "Reliability. On the dashed line, a confidence of 80% is right 4 times in 5.",
        ),
        _figure(
            model_plots.precision_against_coverage(confidence, right),
            "Precision against coverage: the gain from leaving the least sure rows to a person.",
        ),
        "</div>",
        _classes(scores),
        _confusions(scores),
        _mistakes(judged),
        f"<p><small>Made by gainer {__version__}.</small></p>",
    ]
    return (
        "<!doctype html><html lang=en><meta charset=utf-8>"
        '<meta name=viewport content="width=device-width, initial-scale=1">'
        "<meta http-equiv=Content-Security-Policy content=\"default-src 'none'; "
        f"style-src 'unsafe-inline'\"><title>{_text(judged.title)}</title><style>{STYLE}</style>\n"
        + "\n".join(sections)
        + "</html>\n"
    )


def _scores(judged: AnsweredRows, scores: dict[str, Any], baseline: dict[str, Any] | str) -> str:
    largest = judged.target.commonest(judged.labels, len(judged.labels))
    named = {"This model": scores} | (
        {} if isinstance(baseline, str) else {"TF-IDF + SVM": baseline}
    )
    named["Always the majority class"] = judged.report(largest)
    metrics = [name for name in OVERALL if name in scores]
    rows = [
        [name, *(_with_interval(each, metric) for metric in metrics)]
        for name, each in named.items()
    ]
    absent = f" TF-IDF + SVM {baseline}." if isinstance(baseline, str) else ""
    table = _table(["", *(OVERALL[name] for name in metrics)], rows)
    intervals = "With 95% intervals, for the luck of which rows were tested."
    return f"<h2>Scores</h2><p>{intervals}{absent}</p>{table}"


def _classes(scores: dict[str, Any]) -> str:
    tested = sorted((row for row in scores["per_class"] if row["n"]), key=lambda row: row["f1"])
    header = ["Class", "Precision %", "Recall %", "F1 %", "Rows"]
    rows = [
        [
            r["label"],
            _percent(r["precision"]),
            _with_interval(r, "recall"),
            _percent(r["f1"]),
            f"{r['n']:,}",
        ]
        for r in tested
    ]
    page = f"<h2>Classes</h2><p>The weakest first.</p>{_table(header, rows[:CLASSES_SHOWN])}"
    if rest := rows[CLASSES_SHOWN:]:
        page += (
            f"<details><summary>The other {len(rest):,}</summary>{_table(header, rest)}</details>"
        )
    if untested := [row["label"] for row in scores["per_class"] if not row["n"]]:
        page += f"<p>No row tests: {_text(', '.join(untested))}.</p>"
    return page


def _confusions(scores: dict[str, Any]) -> str:
    sizes = {row["label"]: row["n"] for row in scores["per_class"]}
    rows = [
        [
            pair["label"],
            pair["predicted"],
            f"{pair['n']:,}",
            _percent(pair["n"] / sizes[pair["label"]]),
        ]
        for pair in scores["confused"]
    ]
    table = _table(["Class", "Taken for", "Rows", "% of the class"], rows, texts=2)
    return f"<h2>Commonest confusions</h2>{table if rows else '<p>None.</p>'}"


def _mistakes(judged: AnsweredRows) -> str:
    (of_rows, claimed, confidence), wrong = judged.claims, np.flatnonzero(~judged.right)
    rows = [
        [
            text
            if len(text := judged.texts[of_rows[i]]) <= LONGEST_TEXT
            else f"{text[:LONGEST_TEXT]}…",
            "; ".join(names_in(judged.labels[of_rows[i]], judged.classes)),
            judged.classes[claimed[i]],
            _percent(confidence[i]),
        ]
        for i in wrong[np.argsort(-confidence[wrong], kind="stable")[:MISTAKES_SHOWN]]
    ]
    table = _table(["Text", "Label", "Predicted", "Confidence %"], rows, texts=3)
    advice = "<p>Often it is the label that is wrong. <code>gainer audit</code> ranks those.</p>"
    return f"<h2>Most confident mistakes</h2>{advice + table if rows else '<p>None.</p>'}"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]], texts: int = 1) -> str:
    """The first `texts` columns hold words, and the others numbers."""

    def line(tag: str, cells: Sequence[str]) -> str:
        opened = (f"<{tag} class=text>" if i < texts else f"<{tag}>" for i in range(len(cells)))
        tagged = (f"{o}<bdi>{_text(c)}</bdi></{tag}>" for o, c in zip(opened, cells, strict=True))
        return f"<tr>{''.join(tagged)}</tr>\n"

    return f"<table>{line('th', header)}{''.join(line('td', row) for row in rows)}</table>"


def _figure(svg: str, caption: str) -> str:
    return f"<figure>{svg}<figcaption>{caption}</figcaption></figure>"


def _with_interval(scores: dict[str, Any], metric: str) -> str:
    low, high = map(_percent, scores[f"{metric}_interval"])
    return f"{_percent(scores[metric])} ({low} to {high})"


def _percent(share: float) -> str:
    return f"{100 * share:.1f}"


def _text(text: str) -> str:
    return escape(printable(" ".join(text.split())))
