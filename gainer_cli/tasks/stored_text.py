"""The artifacts that turn the rows' texts into tokens and encodings."""

from dataclasses import asdict, replace
from functools import cached_property

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.config.machine import resolved_precision
from gainer_cli.datasets.stop_words import read_stop_words
from gainer_cli.errors import InputError
from gainer_cli.progress import track
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.tasks.builder import Builder
from gainer_cli.tasks.encodings import encodings_builder
from gainer_cli.tasks.stored_data import StoredData
from gainer_cli.text.encoder import Encoder, pinned
from gainer_cli.text.encodings import NamedEncoder


class StoredText(Builder):
    def __init__(self, data: StoredData) -> None:
        super().__init__(data.config, data.workspace, data.store, data.own)
        self._data = data

    @cached_property
    def tokenizer(self) -> Artifact:
        text = self.config.text

        def build(draft: Draft) -> None:
            stop = read_stop_words(text.stop_list, self.workspace) if text.stop_words else []
            Tokenizer(text.cleaning, stop).write(draft)

        return self.artifact("preprocess", "tokenizer", build, {"text": text})

    @cached_property
    def tokens(self) -> Artifact:
        def build(draft: Draft) -> Summary:
            tokenize = Tokenizer.read(self.tokenizer)
            tokens = Tokens.of(map(tokenize, track(self._data.texts(), "Tokenising")))
            if not tokens.words:
                raise InputError("The texts hold no words. Check the text column and the cleaning.")
            tokens.write(draft)
            return {"words": len(tokens.words), "mean_tokens": float(tokens.lengths.mean())}

        inputs = {"dataset": self._data.dataset, "tokenizer": self.tokenizer}
        return self.artifact("preprocess", self.named("tokens"), build, inputs=inputs)

    @cached_property
    def encoder(self) -> Artifact:
        """Names the encoder with its revision and precision, which so key all that it encodes."""
        config = pinned(replace(self.config.encoder, second=None))
        precision = resolved_precision(config.precision, self.config.device)

        def build(draft: Draft) -> None:
            NamedEncoder(asdict(config), precision).write(draft)

        settings = asdict(config) | {"resolved_precision": precision}
        return self.artifact("preprocess", "encoder", build, settings)

    @cached_property
    def loaded_encoder(self) -> Encoder:
        return Encoder.read(self.encoder, self.config.device)

    def encoded(self, field: str = "texts") -> Artifact:
        """Keyed by the texts' content alone, so data sets with the same texts share it."""
        build = encodings_builder(lambda: self.loaded_encoder, lambda: self._data.texts(field))
        settings = {"texts": self._data.checksum(f"{field}.json")}
        return self.artifact("preprocess", "encodings", build, settings, {"encoder": self.encoder})
