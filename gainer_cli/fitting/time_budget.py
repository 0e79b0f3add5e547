"""Shares the time of preset=best between the assessment and the model that is saved."""

from collections import Counter
from dataclasses import replace

from gainer_cli.config.schema import RunConfig, SplitConfig
from gainer_cli.fitting.assessment import Assessment
from gainer_cli.recipes.tuning import Tuned, most_gain, tuned
from gainer_cli.tasks.task import Task
from gainer_cli.tuning.recipe import Verdict


def for_assessment(config: RunConfig, split: SplitConfig) -> RunConfig:
    """Return the assessment's config. Folds leave one fold's share of the time for the end."""
    share = split.parts / (split.parts + 1) if split.parts > 1 else 1
    return replace(config, split=split, tuning=config.tuning.times(share))


def for_saving(task: Task, assessment: Assessment | None) -> Tuned:
    """Keep a holdout's encoder as it is. After folds, tune their commonest choice anew."""
    if not (assessment and assessment.tunings):
        return tuned(task)
    if assessment.split.parts == 1:
        return assessment.tunings[0].moved_to(task)
    verdicts = [each.verdict for each in assessment.tunings if each.verdict]
    recipes = [verdict.recipe for verdict in verdicts if verdict.kept and verdict.recipe]
    reason = f"Tuning did better on the validation rows of {len(recipes)} of {len(verdicts)} folds."
    if not any(verdict.recipe for verdict in verdicts):
        return Tuned(task, verdicts[0])
    if not most_gain(assessment.tunings):
        return Tuned(task, Verdict(False, reason))
    recipe = Counter(recipes).most_common(1)[0][0]
    config = replace(task.config, tuning=task.config.tuning.times(1 / (len(verdicts) + 1)))
    final = tuned(task.with_config(config), recipe)
    return replace(final, verdict=Verdict(True, reason, recipe)).moved_to(task)


def saw_held_back_rows(final: Tuned, assessment: Assessment | None) -> bool:
    return bool(final.kept and assessment and assessment.split.parts > 1)
