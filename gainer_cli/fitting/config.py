"""The settings of `fit`, `suggest` and `audit`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace

from threadpoolctl import threadpool_limits

from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import parse
from gainer_cli.config.precedence import OwnData, asked_for
from gainer_cli.config.schema import RunConfig, SplitConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.errors import InputError
from gainer_cli.fitting import cautions
from gainer_cli.fitting.languages import for_the_language
from gainer_cli.pipeline import check, open_task, stored
from gainer_cli.progress import note
from gainer_cli.runtime.answering import Policy, Request
from gainer_cli.runtime.cores import has_quota, usable_cores
from gainer_cli.saved.settings import warn_if_it_would_not_open
from gainer_cli.tasks.task import Task

DEFAULT_MODEL, FOR_TAUGHT_NODES = "gainer-plus", "smoothed-logreg"
# Any other setting belongs to a model, and so chooses the one that it was typed for.
OF_NO_MODEL = ("seed", "split", "features", "encoder", "measure", "engine", "device")


@dataclass(frozen=True)
class FitConfig:
    """The composed settings, with what the user said of them.

    overrides    the settings as they were typed, which the saved model records
    split_keys   the keys under `split` that the user or a preset set. `fit` chooses the others.
    names_encoder  whether the user or a preset chose the encoder. If not, the texts' language does.
    names_model  whether they chose the model or how it trains. If not, the labels' source does.
    policy       the precision and the rejection rate to save with the model
    baseline     whether to assess TF-IDF + SVM on the same rows too, for a report
    quiet        whether to leave the steps unannounced
    """

    run: RunConfig
    workspace: Workspace
    overrides: tuple[str, ...] = ()
    split_keys: tuple[str, ...] = ()
    names_encoder: bool = False
    names_model: bool = False
    policy: Policy | None = None
    baseline: bool = False
    quiet: bool = False

    @classmethod
    def of(
        cls,
        overrides: Sequence[str],
        workspace: Workspace,
        own: OwnData = "texts",
        quiet: bool = False,
    ) -> "FitConfig":
        run = compose(overrides, workspace, DEFAULT_MODEL, own)
        if run.model.transductive and run.task != "tag":
            raise InputError(
                f"Model '{run.model.name}' is transductive: it cannot label texts that it was not "
                "trained with. Choose another from `gainer list models`."
            )
        check(run)
        warn_if_it_would_not_open(run.model)
        asked = asked_for(parse(overrides), workspace)
        split_keys = tuple(key for key in asked if key.partition(".")[0] == "split")
        named = not asked.keys().isdisjoint(("encoder", "encoder.name"))
        tuned = any(key.partition(".")[0] not in OF_NO_MODEL for key in asked)
        return cls(run, workspace, tuple(overrides), split_keys, named, tuned, quiet=quiet)

    def promising(self, precision: float | None, reject: float | None) -> "FitConfig":
        Request(precision=precision, reject=reject)  # refuses a value that is out of range
        policy = Policy(precision or None, reject or None) if precision or reject else None
        return replace(self, policy=policy)

    def suited_to(self, dataset: Dataset) -> "FitConfig":
        run = for_the_language(self.run, dataset.texts or [], self.names_encoder)
        return replace(self, run=run).suited_to_labels(dataset)

    def suited_to_labels(self, dataset: Dataset) -> "FitConfig":
        """On nodes, the default model would learn a language model's errors."""
        is_default = (self.run.task, self.run.model.name) == ("tag", DEFAULT_MODEL)
        if self.names_model or not (is_default and dataset.is_mostly_taught):
            return self
        self.announce(f"A language model gave most labels, so the model is {FOR_TAUGHT_NODES}.")
        run = compose(self.overrides, self.workspace, FOR_TAUGHT_NODES, "graph")
        return replace(self, run=replace(run, encoder=self.run.encoder))

    def announce(self, step: str) -> None:
        if not self.quiet:
            note(step)

    @contextmanager
    def task_on(self, dataset: Dataset) -> Iterator[Task]:
        """Yield the task in which every labelled row trains, once the data has been checked."""
        if has_quota():  # for the libraries that a program loaded before gainer
            threadpool_limits(usable_cores())
        with stored(dataset, self.workspace) as own:
            task = open_task(replace(self.run, split=SplitConfig("all")), self.workspace, own=own)
            cautions.check_data(dataset, task.config)
            yield task
