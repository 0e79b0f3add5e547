"""The recipe of preset=best, which puts a fine-tuned encoder under a task if that helps.

The encoder learns from the training rows alone, so the blend's weights, the calibration and the
scores all come from rows that it has never seen.
"""

import time
from collections.abc import Sequence
from dataclasses import asdict, dataclass, replace

import numpy as np

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.config.compose import compose
from gainer_cli.config.schema import EncoderConfig, RunConfig
from gainer_cli.datasets.meanings import meanings
from gainer_cli.datasets.spellings import some_of
from gainer_cli.datasets.splits import groups_of
from gainer_cli.errors import InputError, MissingDataError
from gainer_cli.progress import countdown, note
from gainer_cli.stages.train import train
from gainer_cli.tasks.stc_representation import exported_encoders
from gainer_cli.tasks.task import Task
from gainer_cli.text.encoder import Encoder, pinned
from gainer_cli.text.encodings import NamedEncoder
from gainer_cli.threads import one_at_a_time
from gainer_cli.tuning.device import fastest_device
from gainer_cli.tuning.labelled import Labelled, characters
from gainer_cli.tuning.recipe import Recipe, Verdict

# With fewer rows, or fewer held back, a trial's loss is noise. Both limits are set by judgement.
FEWEST_ROWS, FEWEST_VALIDATING = 40, 8
SHARE_FOR_THE_TRIAL = 0.2  # as much as one of five folds
# The graph and the blend are built again on wider vectors, and `fit` builds them once more.
RUNS_TO_COME = 4
# A further recipe is begun only if the time suffices for this part of its epochs.
PATIENCE, LEAST_PART = 2, 0.7


@dataclass(frozen=True)
class Tuned:
    """`task` has the tuned encoder, if the `verdict` kept it. `rival` is the one that lost."""

    task: Task
    verdict: Verdict | None = None
    rival: Task | None = None

    @property
    def kept(self) -> bool:
        return bool(self.verdict and self.verdict.kept)

    def moved_to(self, other: Task) -> "Tuned":
        """Return the same encoder under another split."""
        if not self.kept:
            return Tuned(other, self.verdict)
        return Tuned(_with_encoder(other, self.task.text.encoder), self.verdict)


def most_gain(folds: Sequence[Tuned]) -> bool:
    return 2 * sum(each.kept for each in folds) > len(folds)


def as_most_choose(folds: Sequence[Tuned]) -> list[Task]:
    """Return every fold's tuned task or every default, so that they assess what is saved."""
    keep = most_gain(folds)
    return [each.task if each.kept == keep else each.rival or each.task for each in folds]


def require_tunable(config: RunConfig) -> None:
    if config.model.name != "gainer-plus" or config.task != "stc":
        raise InputError(
            f"preset=best tunes the encoder of gainer-plus on texts, and this is "
            f"{config.model.name} on task={config.task}. Leave the preset out."
        )
    if not config.model.needs.encodings:
        raise InputError("preset=best tunes an encoder. Leave out the preset, or encoder=none.")


def tuned(task: Task, recipe: Recipe | None = None) -> Tuned:
    """Tune within `tuning.minutes`, less the runs that follow. A given `recipe` is not tried."""
    if not (seconds := 60 * task.config.tuning.minutes):
        return Tuned(task)
    require_tunable(task.config)
    with countdown(seconds):
        deadline, default = time.monotonic() + seconds, train(task)
        run_seconds = default.manifest["seconds"] + task.graph.manifest["seconds"]
        deadline -= RUNS_TO_COME * run_seconds
        verdict, rivals = Verdict(True, "The folds chose it.", recipe), []
        if not recipe:
            tried = _trial(task, deadline).summary
            verdict, rivals = Verdict.of(tried["verdict"]), list(map(Recipe.of, tried["rivals"]))
        if not (verdict.kept and (chosen := verdict.recipe)):
            return Tuned(task, verdict)
        if "validation" in default.summary:
            better, verdict = _search(task, [chosen, *rivals], deadline, run_seconds)
        else:
            better = _with_encoder(task, _tuned_encoder(task, chosen, deadline))
        return Tuned(better, verdict, task) if verdict.kept else Tuned(task, verdict, better)


def _search(
    task: Task, recipes: list[Recipe], deadline: float, run_seconds: float
) -> tuple[Task, Verdict]:
    """Tune the recipes in turn, and one that gains again for twice as long.

    It ends when `PATIENCE` in a row gain nothing, or none fits the time. The time left is read from
    the artifacts, so that a cached search takes the same way again.
    """
    default, waiting, misses = train(task).summary, list(recipes), 0
    best: tuple[Task, Verdict] | None = None
    while waiting and misses < PATIENCE:
        recipe = waiting.pop(0)
        encoder = _tuned_encoder(task, recipe, deadline)
        better = _with_encoder(task, encoder)
        verdict = _compared(recipe, default, train(better).summary)
        is_best = best is None or (verdict.tuned or 0) > (best[1].tuned or 0)
        best, misses = (better, verdict) if is_best else best, misses + 1
        if is_best and verdict.kept:
            waiting, misses = [replace(recipe, effort=2 * recipe.effort), *waiting], 0
        left = encoder.summary["seconds_left"] - recipe.finishing_seconds - run_seconds
        # An encoder's time to read the texts stands for its pace.
        pace = encoder.summary["tuning_seconds"] / recipe.effort / recipe.finishing_seconds
        waiting = [
            r for r in waiting if r.finishing_seconds * (1 + LEAST_PART * pace * r.effort) < left
        ]
    assert best, "the first recipe is always tuned"
    return best


def _compared(recipe: Recipe, default: Summary, better: Summary) -> Verdict:
    measure = "micro_f1" if "micro_f1" in default["validation"] else "accuracy"
    before, after = default["validation"][measure], better["validation"][measure]
    reason = (
        f"Its {measure.replace('_f', ' F')} on {default['validation']['n']:,} validation rows is "
        f"{100 * after:.1f}%, and the default's {100 * before:.1f}%."
    )
    return Verdict(after > before, reason, recipe, before, after)


def _trial(task: Task, deadline: float) -> Artifact:
    """Try the recipes. Without validation rows, it holds back training rows and decides alone."""
    config, others = task.config, _other_encoders(task)

    def build(draft: Draft) -> Summary:
        verdict, rivals = decide()
        return {"verdict": asdict(verdict), "rivals": list(map(asdict, rivals))}

    def decide() -> tuple[Verdict, list[Recipe]]:
        from gainer_cli.tuning.trial import Trial

        learning, held_back = (_labelled(task, rows) for rows in _rows_for_the_trial(task))
        unlabelled = np.intersect1d(learning.by_name_alone(), held_back.by_name_alone())
        held_back = held_back.within_reach_of(learning)
        if len(learning) + len(held_back) < FEWEST_ROWS or len(held_back) < FEWEST_VALIDATING:
            return Verdict(False, "There are too few labelled rows to try tuning on."), []
        if len(unlabelled):
            names = some_of([task.dataset.classes[each] for each in unlabelled])
            return Verdict(False, f"Tuning needs labelled rows of {names}."), []
        note("Trying encoders and objectives on a sample")
        to_encode = characters(set(task.texts()), config.encoder.pieces)
        trial = Trial(learning, held_back, to_encode, deadline, fastest_device(config), config.seed)
        own = _config_of(task.text.encoder)
        with one_at_a_time():
            ranked = trial.ranked(own, others)
        if not ranked:
            return Verdict(False, "There was too little time. Give more with --time."), []
        best, *rest = ranked
        if len(task.rows.validation):
            return Verdict(True, "The trial chose it.", best.recipe), [e.recipe for e in rest]
        frozen = [_config_of(each) for each in exported_encoders(task)]
        before, after = trial.untuned(frozen).loss, best.probed.loss
        reason = (
            f"Its loss on {len(trial.held_back):,} rows held back for a trial is {after:.3f}, and "
            f"the default's {before:.3f}."
        )
        return Verdict(after < before, reason, best.recipe), []

    inputs = _inputs(task) | {"encoder": task.text.encoder}
    settings = _settings(config) | {"others": [asdict(each) for each in others]}
    return task.artifact("train", task.named("trial"), build, settings, inputs)


def _rows_for_the_trial(task: Task) -> tuple[np.ndarray, np.ndarray]:
    """Return the rows to learn from and those to hold back. A group stays on one side."""
    rows = task.rows.train
    if len(task.rows.validation):
        return rows, task.rows.validation
    groups = groups_of(task.dataset)[rows]
    order = np.random.default_rng(task.config.seed).permutation(np.unique(groups))
    held = np.isin(groups, order[: int(SHARE_FOR_THE_TRIAL * len(order))])
    return rows[~held], rows[held]


def _tuned_encoder(task: Task, recipe: Recipe, deadline: float) -> Artifact:
    """Return an artifact like `task.text.encoder`, which carries the tuned weights."""
    config = task.config

    def build(draft: Draft) -> Summary:
        from gainer_cli.tuning.tuner import Effort, ample_epochs, tune

        note(f"Tuning {recipe}")
        examples = _labelled(task, task.rows.train)
        encoder = Encoder(recipe.encoder, fastest_device(config))
        seconds = max(deadline - recipe.finishing_seconds - time.monotonic(), 1)
        effort, file = (
            Effort(recipe.effort * ample_epochs(len(examples)), seconds),
            draft.checkpoint / "tuning",
        )
        with one_at_a_time():
            progress = tune(encoder, recipe.objective, examples, effort, config.seed, file)
        replace(NamedEncoder.read(task.text.encoder), config=asdict(recipe.encoder)).write(draft)
        encoder.save(draft.path)
        left = deadline - time.monotonic()
        return {"curve": progress.curve, "tuning_seconds": progress.seconds, "seconds_left": left}

    settings = _settings(config) | asdict(replace(recipe, finishing_seconds=0))
    return task.artifact("train", task.named("tuned-encoder"), build, settings, _inputs(task))


def _settings(config: RunConfig) -> dict[str, object]:
    names = config.model.settings["class_names"]
    return {"tuning": config.tuning, "seed": config.seed, "device": config.device, "names": names}


def _inputs(task: Task) -> dict[str, Artifact]:
    return {"dataset": task.stored.dataset, "split": task.stored.split}


def _labelled(task: Task, rows: np.ndarray) -> Labelled:
    data = task.dataset
    names = meanings(data)
    rows = rows if data.weights is None else rows[data.weights[rows] > 0]
    told = names if task.config.model.settings["class_names"] else [""] * len(names)
    return Labelled(task.texts(), data.labels, told).take(rows)


def _other_encoders(task: Task) -> list[EncoderConfig]:
    """Return the other encoders that can be fetched. A trial is made again if they change."""
    own, found = task.config.encoder, []
    for name in filter(None, dict.fromkeys([own.second, *task.config.tuning.encoders])):
        other = compose([f"encoder='{name}'"], task.workspace).encoder
        if other.name in (own.name, None):
            continue
        other = replace(
            other,
            second=None,
            precision=own.precision,
            pieces=own.pieces,
            max_tokens=own.max_tokens,
        )
        try:
            found.append(pinned(other))
        except MissingDataError:
            note(f"{other.name} cannot be fetched, and is not tried.")
    return found


def _config_of(encoder: Artifact) -> EncoderConfig:
    return EncoderConfig(**NamedEncoder.read(encoder).config)


def _with_encoder(task: Task, encoder: Artifact) -> Task:
    other = task.with_config(replace(task.config, encoder=_config_of(encoder)))
    other.stored.split, other.text.encoder = task.stored.split, encoder
    return other
