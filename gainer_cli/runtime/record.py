"""The typed contents of an artifact, or of a folder in a saved model."""

from dataclasses import dataclass, fields
from functools import cache, cached_property, partial
from types import UnionType
from typing import Any, Self, get_args

from .bundle import Bundle


@dataclass(frozen=True)
class Record:
    """Each field is a file of its name, or a folder if it is a record too. None is no file.

    Saved models hold these files, so a field that is renamed needs a new format version.
    """

    @classmethod
    def read(cls, bundle: Bundle) -> Self:
        return cls(**{field.name: _read(bundle, field.name, field.type) for field in fields(cls)})

    @classmethod
    def open(cls, bundle: Bundle) -> Self:
        """As `read`, but each field is read when it is first used, unless it has its own `read`."""
        if next(each for each in cls.__mro__ if "read" in vars(each)) is not Record:
            return cls.read(bundle)
        kind: type = cls
        record: Self = object.__new__(_reading_on_use(kind))
        vars(record)["_bundle"] = bundle
        return record

    def write(self, bundle: Bundle) -> None:
        for field in fields(self):
            if isinstance(value := getattr(self, field.name), Record):
                value.write(bundle.child(field.name))
            elif value is not None:
                bundle.put(field.name, value)


def _read(bundle: Bundle, name: str, annotation: Any) -> Any:
    kind = get_args(annotation)[0] if isinstance(annotation, UnionType) else annotation
    if isinstance(kind, type) and issubclass(kind, Record):
        return kind.read(bundle.child(name)) if bundle.has(name) else None
    return bundle.get(name)


@cache
def _reading_on_use(kind: type) -> type:
    def read(name: str, annotation: Any, record: Any) -> Any:
        return _read(record._bundle, name, annotation)

    on_use = {f.name: cached_property(partial(read, f.name, f.type)) for f in fields(kind)}
    return type(kind.__name__, (kind,), on_use)
