"""What a fit gives. The terminal, JSON, the HTML report and the saved folder are drawn from it."""

from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path

from gainer_cli.config.schema import RunConfig
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.fitting.assessment import Assessment
from gainer_cli.fitting.graph_facts import GraphFacts
from gainer_cli.fitting.overview import Overview
from gainer_cli.reports.answered_rows import AnsweredRows
from gainer_cli.runtime.answering import WITHHELD, Answering, Request
from gainer_cli.runtime.errors import RequestError
from gainer_cli.saved.folder import Files, sealed
from gainer_cli.saved.model import SavedModel
from gainer_cli.training.policy_scores import PolicyScores, policy_scores
from gainer_cli.training.score_types import ScoreReport
from gainer_cli.tuning.recipe import Verdict

PRECISIONS = (0.9, 0.95, 0.99)  # the promises that `fit` shows as examples


@dataclass(frozen=True)
class FitResult:
    """A fitted model, and what is known of it.

    files         the model's folder without its manifest; `model` has the whole
    assessment    its scores on held-back rows, or None if no row could be held back
    overview      where it puts the texts, if there was no label at all
    graph         the size of the user's graph and the gain from its edges, if there was one
    tuning        the verdict of preset=best
    near_copies   the number of labelled rows that repeat another
    baseline      the scores of TF-IDF + SVM, or why there are none, if the config asked for them
    """

    dataset: Dataset
    config: RunConfig
    files: Files
    answering: Answering
    assessment: Assessment | None
    overview: Overview | None
    graph: GraphFacts | None
    tuning: Verdict | None
    near_copies: int
    baseline: ScoreReport | str | None
    seconds: float

    @cached_property
    def model(self) -> SavedModel:
        fitted_at = datetime.now(UTC).isoformat(timespec="milliseconds")
        return SavedModel(sealed(self.files, self._summary() | {"fitted_at": fitted_at}))

    @property
    def scores(self) -> ScoreReport | None:
        """Return the held-back scores, unless they compare with a language model's labels."""
        is_scored = self.assessment and not self.dataset.is_judged_by_a_model
        return self.assessment.scores if self.assessment and is_scored else None

    @property
    def agreement(self) -> dict[str, object] | None:
        if self.assessment is None or self.scores:
            return None
        found = self.assessment.scores
        return {"share": found["accuracy"], "interval": found["accuracy_interval"], "n": found["n"]}

    @property
    def labelled(self) -> int:
        return int(self.dataset.labelled.sum())

    @cached_property
    def answered(self) -> dict[str, float | None] | None:
        """Return the share of held-back answers that are kept at each precision, if it can hold."""
        if self.assessment is None or self.agreement:
            return None
        scores, shares = self.assessment.held_back.scores, dict[str, float | None]()
        for precision in PRECISIONS:
            shares[f"{precision:g}"] = None
            with suppress(RequestError):
                answers = self.answering(scores, Request(precision=precision))
                kept = (answers.claims()[1] != WITHHELD).sum()
                shares[f"{precision:g}"] = float(
                    kept / len((answers.guesses or answers).claims()[1])
                )
        return shares

    @cached_property
    def policy(self) -> PolicyScores | None:
        """Return what the policy gives on the held-back rows, which also set its threshold."""
        if not (
            self.assessment and self.scores and (self.answering.policy or self.answering.other)
        ):
            return None
        held = self.assessment.held_back
        given = self.answering(held.scores, Request()).given
        return policy_scores(
            self.answering, self.dataset.labels[held.rows], given, self.dataset.other
        )

    def as_json(self) -> dict[str, object]:
        return self._summary() | {
            "task": self.config.task,
            "labels": self.dataset.classes,
            "readings": [
                {"column": n, "read_as": how} for n, how in self.model.about.readings or ()
            ],
            "early_share": self.model.about.early_share,
            **({"policy": self.policy} if self.policy else {}),
            "near_copies": self.near_copies,
            "overview": self.overview and asdict(self.overview),
            "seconds": round(self.seconds, 3),
        }

    def tested_rows(self) -> AnsweredRows:
        """Return the answers on the assessment's test rows, for the report."""
        assert self.assessment, "a fit that reports has held rows back"
        dataset, tested = self.dataset, self.assessment.tested
        answers = replace(self.answering, policy=None)(tested.scores, Request())
        texts, method = dataset.texts or dataset.ids or [], self.assessment.scores["method"]
        files = [Path(file).name for file in dataset.source.files] if dataset.source else []
        return AnsweredRows(
            f"{self.config.model.name} on {', '.join(files)}",
            f"Each row was scored by a model that did not train on it ({method}). "
            "The saved model then learnt from all the labels.",
            dataset.classes,
            [texts[row] for row in tested.rows],
            dataset.labels[tested.rows],
            answers.given,
            answers.claims(),
            self.assessment.scores.get("levels"),
        )

    def _summary(self) -> dict[str, object]:
        return {
            "model": self.config.model.name,
            "rows": len(self.dataset.labels),
            "unlabelled": len(self.dataset.labels) - self.labelled,
            "validation": self.scores,
            **({"agreement": self.agreement} if self.agreement else {}),
            "answered": self.answered,
            **({"tuning": self.tuning.summary()} if self.tuning else {}),
            "graph": self.graph and asdict(self.graph),
        }
