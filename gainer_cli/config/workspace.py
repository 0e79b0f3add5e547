"""Where a run finds its files and puts its results."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from gainer_cli.errors import InputError


@dataclass(frozen=True)
class Endpoint:
    """A server of the OpenAI chat protocol, and a model of it. There is no default."""

    url: str
    model: str

    @classmethod
    def of(cls, url: str | None, model: str | None) -> "Endpoint | None":
        if url is None and model is None:
            return None
        if not (url and model):
            raise InputError(
                "A language model needs both its address and its name: --llm URL --llm-model NAME."
            )
        if not re.match(r"https?://[^/@\s?#]+(/[^\s?#]*)?$", url):
            raise InputError(
                "--llm takes an address such as http://localhost:11434/v1, with no key or password "
                "in it. Put a key in the variable OPENAI_API_KEY."
            )
        return cls(url.rstrip("/").removesuffix("/chat/completions"), model)


@dataclass(frozen=True)
class Workspace:
    outputs: Path = field(default_factory=lambda: Path(os.getenv("GAINER_OUTPUTS") or "outputs"))
    data_dir: Path = field(default_factory=lambda: Path(os.getenv("GAINER_DATA") or "data"))
    mirror: str | None = field(default_factory=lambda: os.getenv("GAINER_MIRROR") or None)
    config_dir: Path | None = None
    vectors_file: Path | None = None
    llm: Endpoint | None = None
