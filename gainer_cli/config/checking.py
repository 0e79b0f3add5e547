"""Turns plain values into typed settings, or into one message that names the wrong key."""

from functools import cache
from typing import Any, TypeVar

from pydantic import TypeAdapter, ValidationError

from gainer_cli.errors import InputError

T = TypeVar("T")

_adapter = cache(TypeAdapter)


def validate(schema: type[T], values: Any, prefix: str = "") -> T:
    try:
        checked: T = _adapter(schema).validate_python(values)  # type: ignore[arg-type]
        return checked
    except ValidationError as error:
        first = error.errors()[0]
        key = prefix + ".".join(map(str, first["loc"]))
        if first["type"] == "missing":
            raise InputError(f"The setting {key} is missing. Add it to the config file.") from None
        reason = first["msg"].replace("Input should", "it should")
        raise InputError(f"{key}={first['input']} is not valid: {reason}.") from None
