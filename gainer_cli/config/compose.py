"""From overrides to a validated `RunConfig`.

Later layers win: the group files, the model's `tuned` blocks for `all` and for the task, the
data set's `brings`, the model's blocks for the split, `task/split`, the data set and
`dataset/split`, the preset, and the command line.
"""

import copy
from collections.abc import Iterator, Sequence
from dataclasses import fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from hydra.errors import HydraException
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from gainer_cli.config.catalog import CONF, GROUPS, options, read_option, read_yaml
from gainer_cli.config.overrides import parse, quoted
from gainer_cli.config.own_hydra import load_config
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.validation import validate
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError, unknown

Tree = dict[str, Any]

DEFAULT_TASK = "stc"
OWN_DATASET = "file"
DECLARATIONS = ("name", "about", "runs", "tuned")


def compose(
    overrides: Sequence[str] = (), workspace: Workspace | None = None, model: str | None = None
) -> RunConfig:
    """`model` is used where neither the overrides nor their preset name one."""
    workspace = workspace or Workspace()
    typed = parse(overrides)
    preset = str(typed.pop("preset", "default"))
    settings = read_option("preset", preset, workspace.config_dir)
    under = ({"model": model} if model else {}) | settings
    under = {key: value for key, value in under.items() if key != "about" and key not in typed}
    values = _with_defaults(under | typed, workspace)
    choices = {group: str(values.pop(group)) for group in GROUPS if group in values}
    encoder = choices.get("encoder")
    if encoder and encoder not in options("encoder", workspace.config_dir):
        choices["encoder"] = "none" if encoder == "None" else "minilm"
        values = {"encoder.name": None if encoder == "None" else encoder} | values
    if "+" in choices.get("vectors", ""):
        values = _joined_vectors(choices.pop("vectors"), workspace) | values
    for group, name in choices.items():
        read_option(group, name, workspace.config_dir)
    tree = copy.deepcopy(_groups(choices, workspace.config_dir))

    tree["preset"] = preset
    task = tree["task"] = choices["task"]
    declared = {key: tree["model"].pop(key, {}) for key in DECLARATIONS}
    _check_fit(declared, tree["dataset"], task)
    tree["dataset"].pop("brings", None)
    tree["model"] |= declared["runs"][task].get("settings", {})
    for key, value in values.items():
        _assign(tree, key, value)
    tree = _interpolate(tree)
    tree["model"] = _model_section(declared, tree, task)
    return validate(RunConfig, tree)


def _joined_vectors(names: str, workspace: Workspace) -> Tree:
    """vectors=a+b has the settings of both."""
    each = [read_option("vectors", name, workspace.config_dir) for name in names.split("+")]
    settings = {f"vectors.{key}": value for option in each for key, value in option.items()}
    return settings | {"vectors.name": "+".join(dict.fromkeys(option["name"] for option in each))}


def _with_defaults(typed: Tree, workspace: Workspace) -> Tree:
    """What was typed, laid over what the task, the data set and the model bring."""

    def option(group: str, name: Any) -> Tree:
        return read_option(group, str(name), workspace.config_dir)

    typed = _implied_by_options(typed, workspace)
    own_task = option("dataset", typed["dataset"]).get("task") if "dataset" in typed else None
    task = option("task", typed.get("task") or own_task or DEFAULT_TASK)
    chosen = {"task": task["name"]} | task["brings"] | typed
    brings = option("dataset", chosen["dataset"]).get("brings", {})
    tuned = option("model", chosen["model"]).get("tuned", {})
    split = str((brings | chosen).get("split"))
    values: Tree = {}
    for layer in (
        tuned.get("all", {}),
        tuned.get(task["name"], {}),
        brings,
        tuned.get(split, {}),
        tuned.get(f"{task['name']}/{split}", {}),
        tuned.get(chosen["dataset"], {}),
        tuned.get(f"{chosen['dataset']}/{split}", {}),
        chosen,
    ):
        values = {key: value for key, value in values.items() if key not in layer} | layer
    return values


def _implied_by_options(typed: Tree, workspace: Workspace) -> Tree:
    if workspace.vectors_file and "glove" not in str(typed.setdefault("vectors", "glove")).split(
        "+"
    ):
        raise InputError(f"--vectors FILE goes with vectors=glove, not {typed['vectors']}.")
    if workspace.user_data:
        if typed.setdefault("dataset", OWN_DATASET) != OWN_DATASET:
            raise InputError("Give either a file or dataset=NAME, not both.")
        typed.setdefault("task", "tag" if workspace.user_data.edges else DEFAULT_TASK)
    elif typed.get("dataset") == OWN_DATASET:
        raise InputError("dataset=file reads your own table. Name it with --file.")
    return typed


def _groups(choices: dict[str, str], config_dir: Path | None) -> Tree:
    """Hydra takes 0.1 s a call, and a table has hundreds, so it sees only what needs composing."""
    sections = {g: _plain_section(options(g, config_dir)[name]) for g, name in choices.items()}
    if None in sections.values():
        return _compose_groups(tuple(sorted(choices.items())), config_dir)
    return _compose_groups((), config_dir) | sections


@cache
def _plain_section(path: Path) -> Any:
    """The file's settings, or None if it has a defaults list or a package header."""
    text = path.read_text(encoding="utf-8")
    if "@package" in text or "defaults" in read_yaml(path):
        return None
    return OmegaConf.to_container(OmegaConf.create(text))


@cache
def _compose_groups(
    choices: tuple[tuple[str, str], ...], config_dir: Path | None
) -> dict[str, Any]:
    overrides = [f"{group}={name}" for group, name in choices]
    if config_dir:
        folder = quoted("", f"file://{config_dir.resolve()}").removeprefix("=")
        overrides.append(f"hydra.searchpath=[{folder}]")
    try:
        return dict(load_config(CONF, "config", overrides))
    except HydraException as error:
        raise InputError(f"Cannot compose the config: {str(error).splitlines()[0]}") from None


def _check_fit(model: Tree, dataset: Tree, task: str) -> None:
    if dataset.get("task") not in (None, task):
        raise InputError(
            f"Data set '{dataset['name']}' belongs to task={dataset['task']}, not task={task}."
        )
    if not model["runs"]:
        raise InputError(f"Model '{model['name']}' declares no task under `runs`. Add one.")
    if task not in model["runs"]:
        raise InputError(
            f"Model '{model['name']}' does not fit task={task}. It runs on "
            f"task={' or task='.join(model['runs'])}; `gainer list models` shows the others."
        )


def _assign(tree: Tree, key: str, value: Any) -> None:
    if key in tree["model"] and key not in tree:
        key = f"model.{key}"
    known = set(_keys(tree))
    if key not in known:
        raise unknown("key", key, known | set(GROUPS))
    *parents, leaf = key.split(".")
    for parent in parents:
        tree = tree[parent]
    tree[leaf] = value


def _keys(tree: Tree) -> Iterator[str]:
    """The keys that an override may set."""
    for section in fields(RunConfig):
        if section.name == "model":
            yield from (f"model.{name}" for name in tree["model"])
        elif section.name == "dataset":
            yield from (f"dataset.options.{name}" for name in tree["dataset"].get("options", {}))
        elif is_dataclass(section.type):
            yield from (f"{section.name}.{setting.name}" for setting in fields(section.type))
        else:
            yield section.name


def _interpolate(tree: Tree) -> Any:
    if "${" not in repr(tree):
        return tree
    try:
        return OmegaConf.to_container(OmegaConf.create(tree), resolve=True)
    except OmegaConfBaseException as error:
        raise InputError(f"Cannot resolve a ${{...}} value: {str(error).splitlines()[0]}") from None


def _model_section(declared: Tree, tree: Tree, task: str) -> Tree:
    """A need is `true`, `if-encoder`, or the name of the setting that switches it on."""
    settings = tree["model"]
    switches = settings | {"if-encoder": tree["encoder"]["name"] is not None}
    run = {key: value for key, value in declared["runs"][task].items() if key != "settings"}
    needs = {
        need: switches[switch] if isinstance(switch, str) else switch
        for need, switch in run.get("needs", {}).items()
    }
    names = {"name": declared["name"], "about": declared["about"]}
    return {**names, **run, "needs": needs, "settings": settings}
