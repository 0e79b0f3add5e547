"""The builder of the encodings. They are costly, so it imports nothing that they do not need."""

from collections.abc import Callable

from gainer_cli.runtime.bundle import Bundle
from gainer_cli.text.encoder import Encoder


def encodings_builder(
    encoder: Callable[[], Encoder], texts: Callable[[], list[str]]
) -> Callable[[Bundle], None]:
    return lambda draft: draft.put("encodings", encoder().encode(texts()))
