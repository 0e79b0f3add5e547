"""Reads the settings of a saved model, which an earlier release may have written."""

from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from typing import Any

from gainer_cli.config.schema import RunConfig
from gainer_cli.config.user_data import UserData
from gainer_cli.config.validation import validate
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError
from gainer_cli.models.registry import checked_settings

Tree = dict[str, Any]


def read_settings(saved: Tree) -> RunConfig:
    """A key added since takes its default, and a class that has moved is found by the model's name.

    An unknown key is refused, because ignoring it could change the predictions.
    """
    with suppress(InputError):
        return _checked(saved)
    today = _defaults(saved["task"], saved["model"]["name"])
    model = _laid_over(saved["model"], today["model"]) | {"source": today["model"]["source"]}
    # Today's tuned values may differ from the schema's defaults, so they fill in last.
    with suppress(InputError):
        return _checked(saved | {"model": model})
    return _checked(_laid_over(saved, today) | {"model": model})


def _checked(values: Tree) -> RunConfig:
    config = validate(RunConfig, values)
    checked_settings(config.model)
    return config


def _defaults(task: str, model: str) -> Tree:
    from gainer_cli.config.compose import compose
    from gainer_cli.config.overrides import quoted

    any_own_file = Workspace(user_data=UserData(Path(), label=""))
    return asdict(compose([quoted("task", task), quoted("model", model)], any_own_file))


def _laid_over(saved: Any, defaults: Any) -> Any:
    if not (isinstance(saved, dict) and isinstance(defaults, dict)):
        return saved
    return defaults | {key: _laid_over(value, defaults.get(key)) for key, value in saved.items()}
