"""What is laid over the config files: blocks of settings written as on the command line.

A defaults list cannot order these, because a data set's block lies between two of its model's.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

from gainer_cli.config.catalog import Tree
from gainer_cli.config.own_hydra import Composition, composition, read_option
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError

COMMAND_LINE = "command line"
OWN_DATASET = "file"
# What the user brought in place of a data set from `conf/`.
OwnData = Literal["texts", "graph"] | None
SUBJECTS = ("task", "dataset", "model")


@dataclass(frozen=True)
class Layer:
    """`origin` is None for what config.yaml itself says."""

    origin: str | None
    values: Mapping[str, Any]


def layers_of(
    typed: Tree, workspace: Workspace, default_model: str | None, own: OwnData
) -> list[Layer]:
    """Later layers win."""
    given = [
        Layer("default of fit", {"model": default_model} if default_model else {}),
        *_preset(typed, workspace),
        Layer(COMMAND_LINE, typed),
    ]
    given = [*_implied_by_options(_joined(given), workspace, own), *given]
    given = [*_task(_joined(given), workspace), *given]
    chosen = _joined(given)
    files = composition({g: chosen[g] for g in SUBJECTS if g in chosen}, workspace.config_dir)
    task, dataset, model = (files.choices[group] for group in SUBJECTS)
    of_dataset = _blocks(files, "dataset")
    split = _joined([*of_dataset, *given]).get("split", files.choices["split"])
    return [
        *_tuned(files, "all", task),
        *of_dataset,
        *_tuned(files, split, f"{task}/{split}", dataset, f"{dataset}/{split}"),
        # No block may exchange what chose it.
        Layer(None, {"task": task, "model": model}),
        Layer(f"task={task}" if "task" in chosen else None, {"dataset": dataset}),
        *given,
    ]


def asked_for(typed: Tree, workspace: Workspace) -> Tree:
    """What the user chose, by typing it or through a preset."""
    return _joined([*_preset(typed, workspace), Layer(COMMAND_LINE, typed)])


def _joined(layers: Iterable[Layer]) -> Tree:
    return {key: value for layer in layers for key, value in layer.values.items()}


def _preset(typed: Tree, workspace: Workspace) -> list[Layer]:
    choice = {"preset": typed["preset"]} if "preset" in typed else {}
    return [
        Layer(file.name, {k: v for k, v in file.tree["preset"].items() if k != "about"})
        for file in composition(choice, workspace.config_dir).files
        if "preset" in file.tree
    ]


def _implied_by_options(chosen: Tree, workspace: Workspace, own: OwnData) -> list[Layer]:
    layers = []
    if workspace.vectors_file:
        if "glove" not in str(chosen.get("vectors", "glove")).split("+"):
            raise InputError(f"--vectors FILE goes with vectors=glove, not {chosen['vectors']}.")
        layers.append(Layer("--vectors", {"vectors": "glove"}))
    if own:
        if chosen.get("dataset", OWN_DATASET) != OWN_DATASET:
            raise InputError("Give either a file or dataset=NAME, not both.")
        layers.append(Layer("your file", {"dataset": OWN_DATASET}))
        layers += [Layer("--edges", {"task": "tag"})] if own == "graph" else []
    elif chosen.get("dataset") == OWN_DATASET:
        raise InputError("dataset=file reads your own table. Name it with --file.")
    return layers


def _task(chosen: Tree, workspace: Workspace) -> list[Layer]:
    """The task that the data set implies, and the settings of the task's own file."""
    implied, dataset = [], chosen.get("dataset")
    if dataset and (task := read_option("dataset", dataset, workspace.config_dir).get("task")):
        implied.append(Layer(f"dataset={dataset}", {"task": task}))
    choice = {key: value for key, value in (_joined(implied) | chosen).items() if key == "task"}
    files = composition(choice, workspace.config_dir)
    for key in files.section("task").keys() - {"name", "about", "settings"}:
        raise InputError(f"A task's file has no key `{key}`. Put its values under `settings`.")
    return [*implied, *_blocks(files, "task")]


def _blocks(files: Composition, group: str) -> list[Layer]:
    return [
        Layer(f"{file.name}: settings", block)
        for file in files.files
        if (block := file.tree.get(group, {}).get("settings"))
    ]


def _tuned(files: Composition, *names: Any) -> list[Layer]:
    return [
        Layer(f"{file.name}: tuned.{name}", block)
        for name in names
        for file in files.files
        if (block := file.tree.get("model", {}).get("tuned", {}).get(str(name)))
    ]
