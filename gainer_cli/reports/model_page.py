"""One self-contained page on how good a classifier is. It has no script and loads nothing."""

import numpy as np

from gainer_cli import __version__
from gainer_cli.datasets.dataset import names_in
from gainer_cli.reports import model_plots
from gainer_cli.reports.answered_rows import AnsweredRows
from gainer_cli.reports.templating import rendered
from gainer_cli.tables.destination import destination
from gainer_cli.tables.writing import Output
from gainer_cli.training.score_types import ScoreReport

PAIRS_SHOWN, MISTAKES_SHOWN = 15, 25  # each about one screen


def write_page(output: Output, judged: AnsweredRows, baseline: ScoreReport | str) -> None:
    """`baseline` has the scores of TF-IDF + SVM on the same rows, or says why there are none."""
    assert output.file, "a page is written to a file"
    (rows, claimed, confidence), labels = judged.claims, judged.labels
    right = judged.target.are_true(labels, rows, claimed)
    compared = {"This model": judged.report(judged.given, PAIRS_SHOWN)}
    compared |= {} if isinstance(baseline, str) else {"TF-IDF + SVM": baseline}
    majority = judged.target.commonest(labels, len(labels))
    wrong = np.flatnonzero(~right)
    wrong = wrong[np.argsort(-confidence[wrong], kind="stable")[:MISTAKES_SHOWN]]
    page = rendered(
        "model.html",
        judged=judged,
        compared=compared | {"Always the majority class": judged.report(majority, 0)},
        no_baseline=isinstance(baseline, str) and baseline,
        reliability=model_plots.reliability(confidence, right),
        coverage=model_plots.precision_against_coverage(confidence, right),
        mistakes=[
            (judged.texts[row], names_in(labels[row], judged.classes), judged.classes[c], sure)
            for row, c, sure in zip(rows[wrong], claimed[wrong], confidence[wrong], strict=True)
        ],
        version=__version__,
    )
    with destination(output.file, output.stamp) as stream:
        stream.write(page.encode(errors="replace"))
