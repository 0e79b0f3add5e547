"""A config that holds only the settings that a run's key covers."""

from collections.abc import Collection
from dataclasses import fields, replace
from typing import Any, NoReturn

from gainer_cli.config.schema import RunConfig


class UnkeyedSettingError(LookupError):
    """A model read a setting that could change without the model being trained again."""


class Withheld:
    """Takes a setting's place, so that its value is out of reach and using it says why."""

    def __init__(self, name: str) -> None:
        self._setting = name

    def __repr__(self) -> str:
        return f"<{self._setting}: not in the run's key>"

    def __getattr__(self, name: str) -> NoReturn:
        if name.startswith("_"):  # copy, pickle and NumPy ask for their hooks
            raise AttributeError(name)
        self._refuse()

    def _refuse(self, *_: object) -> NoReturn:
        raise UnkeyedSettingError(
            f"The model reads `{self._setting}`, which its run's key leaves out. Make the value "
            "one of the model's own settings, or return it from the task's `model_settings`."
        )

    __bool__ = __float__ = __index__ = __str__ = __format__ = __hash__ = _refuse
    __eq__ = __lt__ = __le__ = __gt__ = __ge__ = _refuse
    __add__ = __sub__ = __mul__ = __truediv__ = __pow__ = _refuse
    __radd__ = __rsub__ = __rmul__ = __rtruediv__ = __rpow__ = _refuse


def only(config: RunConfig, names: Collection[str]) -> RunConfig:
    others = [field.name for field in fields(config) if field.name not in names]
    withheld: dict[str, Any] = {name: Withheld(name) for name in others}
    return replace(config, **withheld)
