"""What every model must do, as named checks that gainer's tests and a plugin's both run."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from gainer_cli.checks.conditions import CONDITIONS, applies
from gainer_cli.checks.subject import Subject, Trial
from gainer_cli.config.own_hydra import read_option

__all__ = ["Check", "checks_for"]


@dataclass(frozen=True)
class Check:
    name: str
    subject: Subject

    def __str__(self) -> str:
        return f"{self.subject.model}-{self.subject.task}-{self.name}"

    def __call__(self, folder: Path) -> None:
        """Raises AssertionError if the model fails. Checks in one folder share their training."""
        CONDITIONS[self.name](Trial(self.subject, Path(folder)))


def checks_for(
    model: str, overrides: Sequence[str] = (), config_dir: Path | None = None
) -> list[Check]:
    """The checks that apply to the model, on each task that it runs. Nothing is trained yet.

    `overrides` win over the small and brief settings that the checks train with.
    """
    tasks = read_option("model", model, config_dir).get("runs", {})
    subjects = [Subject(model, task, tuple(overrides), config_dir) for task in tasks or ["stc"]]
    return [Check(name, each) for each in subjects for name in CONDITIONS if applies(name, each)]
