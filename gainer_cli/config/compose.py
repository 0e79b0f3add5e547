"""From overrides to a validated `RunConfig`: Hydra's files, then the layers of `layers.py`."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields, is_dataclass
from functools import cache
from pathlib import Path
from typing import Any

from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from gainer_cli.config.catalog import (
    Tree,
    groups,
    is_group,
    options,
    pinned_revisions,
)
from gainer_cli.config.checking import validate
from gainer_cli.config.overrides import parse
from gainer_cli.config.own_hydra import Composition, composition, read_option
from gainer_cli.config.precedence import COMMAND_LINE, OwnData, layers_of
from gainer_cli.config.schema import RunConfig
from gainer_cli.config.sources import MODELS, find_source
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError, unknown

DECLARATIONS = ("name", "about", "runs", "tuned")


@dataclass(frozen=True)
class Setting:
    value: Any
    origin: str | None


@dataclass(frozen=True)
class Composed:
    """A config with the files that it is made of, and what was laid over them, by full key."""

    config: RunConfig
    files: Composition
    laid_over: dict[str, Setting]


def compose(
    overrides: Sequence[str] = (),
    workspace: Workspace | None = None,
    model: str | None = None,
    own: OwnData = None,
) -> RunConfig:
    """`model` is used where neither the overrides nor their preset name one."""
    return compose_with_origins(overrides, workspace or Workspace(), model, own).config


def compose_with_origins(
    overrides: Sequence[str], workspace: Workspace, model: str | None = None, own: OwnData = None
) -> Composed:
    settings: dict[str, Setting] = {}
    for layer in layers_of(parse(overrides), workspace, model, own):
        for key, value in layer.values.items():
            settings.pop(key, None)  # `hidden` and `model.hidden` must stay in their layers' order
            settings[key] = Setting(value, layer.origin)
    laid_over = {key: settings.pop(key) for key in list(settings) if is_group(key)}
    choices, implied = _choices(laid_over, workspace.config_dir)
    files = composition(choices, workspace.config_dir)

    tree: Tree = files.tree() | {name: files.choices[name] for name in ("task", "preset")}
    declared = {key: tree["model"].pop(key, {}) for key in DECLARATIONS}
    _check_fit(declared, tree["dataset"], tree["task"])
    tree["dataset"].pop("settings", None)
    tree["model"] |= declared["runs"][tree["task"]].get("settings", {})
    known = {*_fixed_keys(), *_own_keys(tree)}
    for key, setting in (implied | settings).items():
        key = f"model.{key}" if f"model.{key}" in known and key not in tree else key
        _assign(tree, key, setting, known)
        laid_over[key] = setting
    _follow_settings(tree, laid_over)
    tree = _interpolate(tree)
    tree["model"] = _model_section(declared, tree)
    return Composed(validate(RunConfig, tree), files, laid_over)


def _choices(
    chosen: dict[str, Setting], config_dir: Path | None
) -> tuple[dict[str, str], dict[str, Setting]]:
    """An option for each group, and the settings for two kinds of name that have no file."""
    choices, implied = {group: str(each.value) for group, each in chosen.items()}, {}
    if (encoder := choices.get("encoder")) and encoder not in options("encoder", config_dir):
        choices["encoder"] = "none" if encoder == "None" else "minilm"
        name = None if encoder == "None" else encoder
        implied["encoder.name"] = Setting(name, chosen["encoder"].origin)
    if "+" in choices.get("vectors", ""):
        each = [read_option("vectors", n, config_dir) for n in choices.pop("vectors").split("+")]
        joined = {key: value for option in each for key, value in option.items()}
        joined["name"] = "+".join(dict.fromkeys(option["name"] for option in each))
        implied |= {f"vectors.{k}": Setting(v, chosen["vectors"].origin) for k, v in joined.items()}
    return choices, implied


def _follow_settings(tree: Tree, laid_over: dict[str, Setting]) -> None:
    """Set what follows from other settings, such as an encoder's revision, unless it is named."""
    encoder = tree["encoder"]
    if "encoder.revision" not in laid_over and (
        "encoder.name" in laid_over
        or encoder.get("revision") in (None, *pinned_revisions().values())
    ):
        encoder["revision"] = pinned_revisions().get(encoder["name"])
    if "encoder.name" in laid_over and "encoder.second" not in laid_over:
        encoder["second"] = None
    is_typed = "train.monitor" in laid_over and laid_over["train.monitor"].origin == COMMAND_LINE
    if tree["train"]["monitor"] == "accuracy" and not is_typed:
        tree["train"]["monitor"] = tree["measure"]
    if "device" in laid_over and "tuning.device" not in laid_over:
        tree["tuning"]["device"] = tree["device"]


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


def _assign(tree: Tree, key: str, setting: Setting, known: set[str]) -> None:
    if key not in known:
        where = "" if setting.origin == COMMAND_LINE else f" It is set in {setting.origin}."
        raise InputError(f"{unknown('key', key, {*known, *groups()})}{where}")
    *parents, leaf = key.split(".")
    for parent in parents:
        tree = tree[parent]
    tree[leaf] = setting.value


@cache
def _fixed_keys() -> frozenset[str]:
    """The keys that an override may set, whatever the model and the data set."""
    keys: set[str] = set()
    for section in fields(RunConfig):
        if not is_dataclass(section.type):
            keys.add(section.name)
        elif section.name not in ("model", "dataset"):
            keys.update(f"{section.name}.{setting.name}" for setting in fields(section.type))
    return frozenset(keys)


def _own_keys(tree: Tree) -> Iterator[str]:
    for name, value in tree["model"].items():
        yield f"model.{name}"
        yield from (f"model.{name}.{inner}" for inner in value) if isinstance(value, dict) else ()
    yield from (f"dataset.options.{name}" for name in tree["dataset"].get("options", {}))


def _interpolate(tree: Tree) -> Any:
    if "${" not in repr(tree):
        return tree
    try:
        return OmegaConf.to_container(OmegaConf.create(tree), resolve=True)
    except OmegaConfBaseException as error:
        raise InputError(f"Cannot resolve a ${{...}} value: {str(error).splitlines()[0]}") from None


def _model_section(declared: Tree, tree: Tree) -> Tree:
    """A need is `true`, `if-encoder`, or the name of the setting that switches it on."""
    settings = tree["model"]
    switches = settings | {"if-encoder": tree["encoder"]["name"] is not None}
    run = {key: value for key, value in declared["runs"][tree["task"]].items() if key != "settings"}
    needs = dict(run.get("needs", {}))
    for need, switch in needs.items():
        if isinstance(switch, str):
            if switch not in switches:
                raise unknown(f"switch for needs.{need}", switch, switches)
            needs[need] = switches[switch]
    package = find_source(str(run["source"]), MODELS).package if "source" in run else None
    names = {"name": declared["name"], "about": declared["about"], "package": package}
    return {**names, **run, "needs": needs, "settings": settings}
