"""Reads the settings of a saved model, which an earlier release may have written."""

from contextlib import suppress
from dataclasses import asdict
from importlib import metadata
from typing import Any

from gainer_cli.config.checking import validate
from gainer_cli.config.plugins import ENTRY_POINT, installed
from gainer_cli.config.schema import ModelConfig, RunConfig
from gainer_cli.config.sources import MODELS, NamedCode, find_source
from gainer_cli.errors import InputError, MissingCodeError
from gainer_cli.models.registry import checked_settings, source_of
from gainer_cli.progress import warn

Tree = dict[str, Any]


def read_settings(saved: Tree) -> RunConfig:
    """Check the saved settings. A newer key takes its default, and a moved class is found by name.

    An unknown key is refused, because ignoring it could change the predictions. Anyone may have
    written the folder, so only gainer's own code and that of registered plugins is imported.
    """
    name, package = saved["model"]["name"], saved["model"].get("package")
    if package and package not in {plugin.distribution for plugin in installed()}:
        _require_registered(find_source(saved["model"]["source"], MODELS), package)
    try:
        return _checked(saved)
    except InputError:
        if package and not _belongs_to(name, package, saved["task"]):
            raise
    today = _defaults(saved["task"], name)
    model = _laid_over(saved["model"], today["model"]) | {"source": today["model"]["source"]}
    # Today's tuned values may differ from the schema's defaults, so they fill in last.
    with suppress(InputError):
        return _checked(saved | {"model": model})
    return _checked(_laid_over(saved, today) | {"model": model})


def warn_if_it_would_not_open(model: ModelConfig) -> None:
    if not (source := source_of(model)).is_registered:
        warn(
            f"{source.module} belongs to no plugin. The saved model will not open until "
            f"{_registration(source)}."
        )


def _checked(values: Tree) -> RunConfig:
    config = validate(RunConfig, values)
    _require_registered(source_of(config.model), config.model.package)
    if config.task == "coherence" and config.coherence.nouns == "spacy":
        _require_spacy_model(config.coherence.spacy_model)
    checked_settings(config.model)
    return config


def _require_registered(source: NamedCode, package: str | None) -> None:
    if source.is_registered:
        return
    needs = f"The saved model's class {source} comes from the package {package or source.top}"
    if not source.is_installed:
        raise MissingCodeError(f"{needs}, which is not installed. Install it, if you trust it.")
    raise MissingCodeError(
        f"{needs}, which is not registered with gainer and so was not imported. The model opens "
        f"once {_registration(source)}."
    )


def _registration(source: NamedCode) -> str:
    return (
        f'an installed package declares `{source.top} = "{source.top}"` under '
        f'[project.entry-points."{ENTRY_POINT}"]'
    )


def _require_spacy_model(name: str) -> None:
    """Refuse a name that is no registered spaCy model, as spaCy would import any such package."""
    for distribution in metadata.distributions(name=name) if name else ():
        if not distribution.entry_points.select(group="spacy_models"):
            raise MissingCodeError(
                f"The saved model names the package {name}, which is no spaCy model and so was "
                "not imported. Run `gainer fit` again with another coherence.spacy_model."
            )


def _belongs_to(model: str, package: str, task: str) -> bool:
    """Whether the package supplies the model. Another's of that name must not get these weights."""
    with suppress(InputError):
        return bool(_defaults(task, model)["model"]["package"] == package)
    return False


def _defaults(task: str, model: str) -> Tree:
    from gainer_cli.config.compose import compose
    from gainer_cli.config.overrides import quoted

    return asdict(compose([quoted("task", task), quoted("model", model)], own="texts"))


def _laid_over(saved: Any, defaults: Any) -> Any:
    if not (isinstance(saved, dict) and isinstance(defaults, dict)):
        return saved
    return defaults | {key: _laid_over(value, defaults.get(key)) for key, value in saved.items()}
