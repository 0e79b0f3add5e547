"""A model declares what it learns as `name: Learnt[Type]`, and that is saved and loaded."""

from inspect import get_annotations
from typing import Annotated, Any, TypeVar, get_args

from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.record import Record

T = TypeVar("T")

Learnt = Annotated[T, "learnt"]
"""An array, a sparse matrix or a JSON value, saved under the attribute's name; or a `Record`,
whose fields are saved under theirs. A value on the class is the default for older saved models."""


def write_learnt(model: object, bundle: Bundle) -> None:
    for name in _declared(type(model)):
        if isinstance(value := getattr(model, name), Record):
            value.write(bundle)
        elif value is not None:
            bundle.put(name, value)


def read_learnt(model: object, bundle: Bundle) -> None:
    for name, kind in _declared(type(model)).items():
        is_record = isinstance(kind, type) and issubclass(kind, Record)
        if (value := kind.read(bundle) if is_record else bundle.get(name)) is not None:
            setattr(model, name, value)


def _declared(model_type: type) -> dict[str, Any]:
    declared = {}
    for each in reversed(model_type.__mro__):
        # Annotations kept as text may name what only a type checker imports.
        hints = get_annotations(each, eval_str="Learnt[" in str(get_annotations(each)))
        for name, hint in hints.items():
            if get_args(hint)[1:] == ("learnt",):
                declared[name] = get_args(hint)[0]
    return declared
