"""Finds a task by its name."""

from importlib import import_module

from gainer_cli.tasks.task import Task

TASKS = {"stc": "ShortTextTask", "tag": "AttributedGraphTask", "coherence": "CoherenceTask"}


def task_type(name: str) -> type[Task]:
    found: type[Task] = getattr(import_module(f"gainer_cli.tasks.{name}"), TASKS[name])
    return found
