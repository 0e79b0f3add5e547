"""Sets the margin at which the look-up table may answer in the blend's place."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.models.base import Choices, TrainingData
from gainer_cli.models.fast.lessons import Lessons
from gainer_cli.models.fast.table import fit_table
from gainer_cli.runtime.answering import softmax
from gainer_cli.runtime.cascade import EarlyExit
from gainer_cli.runtime.scores import Scores, margins
from gainer_cli.text.stored import Teaching
from gainer_cli.training.calibration import fit_temperature

# The accuracy that the exit may cost. The promise is 0.2 points, and the rest allows for chance.
COST = 0.0015
TABLE_C = 0.2  # as gainer-fast's
# With fewer rows, a table knows too few words, or its cost cannot be estimated.
FEWEST_TRAINING, FEWEST_VALIDATING = 800, 150
LEAST_SHARE = 0.05  # of the texts. A table that answers fewer is not worth its size.


@dataclass(frozen=True)
class ExitRule:
    """`share` of the validation rows leave. With a share of 0, there is no exit."""

    margin: float = 0.0
    scale: float = 1.0
    share: float = 0.0

    def as_choices(self) -> Choices:
        return {f"exit_{name}": value for name, value in vars(self).items()}


def fit_exit(
    data: TrainingData, names: list[str], blend: np.ndarray | None
) -> tuple[EarlyExit | None, ExitRule]:
    """`blend` has the logits of the validation rows. Without those, the earlier choices hold."""
    rule = ExitRule(*(data.choices.get(key, 0.0) for key in ExitRule().as_choices()))
    can_choose = blend is not None and len(blend) >= FEWEST_VALIDATING
    if not (rule.share or (can_choose and len(data.labels) >= FEWEST_TRAINING)):
        return None, ExitRule()
    table = fit_table(Lessons.of(data, Teaching(names), with_names=True), None, TABLE_C)
    if blend is not None:
        rule = exit_rule(table.score(data.validation.texts), blend, data.validation_labels)
    return EarlyExit(table, rule.margin, rule.scale) if rule.share else None, rule


def exit_rule(table: Scores, blend: np.ndarray, labels: np.ndarray) -> ExitRule:
    """Let the surest rows leave for as long as that costs at most `COST`.

    A few hundred labels would count that cost in steps of a whole row. So it is the mean of what
    they count and of what the blend's probabilities expect, which varies far less.
    """
    temperature, rows = fit_temperature(blend, labels), np.arange(len(labels))
    late, early = blend.argmax(axis=1), table.logits.argmax(axis=1)
    probabilities = softmax(blend / temperature)
    expected = probabilities[rows, late] - probabilities[rows, early]
    counted = (late == labels).astype(float) - (early == labels)
    leads = np.where(table.recognised, margins(table.logits), 0)
    order = np.argsort(-leads, kind="stable")
    too_dear = np.cumsum((expected + counted)[order] / 2) > COST * len(labels)
    leaving = order[~np.logical_or.accumulate(too_dear) & (leads[order] > 0)]
    if len(leaving) < LEAST_SHARE * len(labels):
        return ExitRule()
    scale = temperature / fit_temperature(table.logits[leaving], labels[leaving])
    return ExitRule(float(leads[leaving[-1]]), scale, len(leaving) / len(labels))
