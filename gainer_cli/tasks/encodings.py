"""The builder of the encodings. They are costly, so it imports nothing that they do not need."""

from collections.abc import Callable

from gainer_cli.runtime.bundle import Bundle
from gainer_cli.text.encoder import Encoder
from gainer_cli.text.encodings import Encodings


def encodings_builder(
    encoder: Callable[[], Encoder], texts: Callable[[], list[str]]
) -> Callable[[Bundle], None]:
    return lambda draft: Encodings(encoder().encode(texts())).write(draft)
