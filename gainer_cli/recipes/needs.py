"""Builds the parts that a model's config file asks for under `needs`, beyond the stages' own."""

from gainer_cli.recipes.teaching import teaching, word_parts
from gainer_cli.recipes.tuned_start import tuned_encoder_parts
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.task import Task


def further_parts(task: Task) -> Artifacts:
    parts = tuned_encoder_parts(task) if task.needs.tuned_encoder else {}
    parts |= {"teaching": teaching(task)} if task.needs.teacher else {}
    return parts | (word_parts(task) if task.needs.words else {})
