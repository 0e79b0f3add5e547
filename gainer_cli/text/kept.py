"""What gainer-plus keeps of its encoders."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.representation import Encoders, joined
from gainer_cli.text.encoder_export import cut_to
from gainer_cli.text.encodings import NamedEncoder

CHOICE, EXPORT = "layers", "exported_{}"  # the names of a run's parts


@dataclass(frozen=True)
class Kept(Record):
    """For each encoder, the places among its exported layers of those that are read."""

    places: list[list[int]]

    @classmethod
    def last_layers(cls, encoders: int) -> "Kept":
        return cls([[0]] * encoders)


@dataclass(frozen=True)
class KeptEncoder:
    export: Bundle
    places: list[int]

    @property
    def named(self) -> NamedEncoder:
        return NamedEncoder.read(self.export)

    @property
    def layers(self) -> list[int]:
        return [(self.named.layers or [1])[place] for place in self.places]


class KeptEncoders(list[KeptEncoder]):
    """The encoders among a run's parts that it reads at all. It is empty without an encoder."""

    @classmethod
    def of(cls, parts: Mapping[str, Bundle]) -> "KeptEncoders":
        places = filter(None, Kept.read(parts[CHOICE]).places if CHOICE in parts else ())
        return cls(KeptEncoder(parts[EXPORT.format(i)], each) for i, each in enumerate(places))

    @property
    def widths(self) -> list[int]:
        return [each.named.size or 0 for each in self]

    @property
    def inner_widths(self) -> list[int]:
        """Return the size of each layer that follows the encoders' deepest in `join`."""
        return [each.named.size or 0 for each in self for _ in each.places[1:]]

    def join(self, encodings: Sequence[np.ndarray]) -> np.ndarray:
        return joined([x[:, each.places] for x, each in zip(encodings, self, strict=True)])

    def for_the_runtime(self) -> Encoders | None:
        """Return the encoders without their unread layers, unless torch has to run one."""
        members = []
        for each in self:
            if (encoder := OnnxEncoder.read(each.export)) is None:
                return None
            members.append(cut_to(encoder, [encoder.outputs[place] for place in each.places]))
        return Encoders(members) if members else None
