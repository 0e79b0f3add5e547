"""Chooses the step that would help most after a fit."""

from dataclasses import dataclass

from gainer_cli.fitting.result import FitResult

GOOD_SCORE = 0.9  # below this, work on the labels pays more than trying the model does
ROUND = 50  # rows that a person labels in one sitting


@dataclass(frozen=True)
class Typed:
    """The arguments of `fit`, as another command would take them.

    `texts` names the files and their text columns, and `labelled` names their labels too.
    """

    model: str
    texts: list[str]
    labelled: list[str]


def next_step(result: FitResult, typed: Typed) -> tuple[str, list[list[str]]]:
    """Return a sentence of advice, and the arguments of the commands that follow it."""
    if result.graph is not None:
        return "Next, label the nodes:", [["predict", typed.model, *typed.texts]]
    count = str(ROUND)
    unlabelled = len(result.dataset.labels) - result.labelled
    if result.overview or result.agreement:
        return f"Next, label {ROUND} random rows to check the model:", [
            ["suggest", *typed.texts, "--random", "-n", count, "-o", "check.csv"],
            ["eval", "--model-dir", typed.model, "--file", "check.csv", "--label", "label"],
        ]
    if result.answering.policy:
        return "Next, serve the model:", [["serve", typed.model]]
    is_weak = not result.scores or result.scores["macro_f1"] < GOOD_SCORE
    if is_weak and unlabelled >= ROUND:
        return f"Next, label the {ROUND} rows that would teach the model most:", [
            ["suggest", *typed.labelled, "-n", count, "-o", "more.csv"]
        ]
    if is_weak and result.scores:
        return "Next, review the labels that are probably wrong:", [
            ["audit", *typed.labelled, "-o", "doubts.csv"]
        ]
    return "Next, label a file of new texts:", [["predict", typed.model, "FILE"]]
