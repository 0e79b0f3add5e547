"""What the earlier stages built for a model, read as typed objects."""

from typing import TypeVar

import numpy as np
from scipy import sparse

from gainer_cli.datasets.other_columns import OtherColumns
from gainer_cli.graphs.stored import Links, NodeFeatures
from gainer_cli.graphs.views import AnnotatedViews, View
from gainer_cli.radius.stored import Radii, Smoothed
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.lsa import LSA
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.text.encoder import Encoder
from gainer_cli.text.encodings import Encodings
from gainer_cli.text.stored import ClassNames, EncodedWords, Teaching, TextStates, WordsToEncode
from gainer_cli.text.vectors import WordVectors

R = TypeVar("R", bound=Record)

FEATURES = "features_"


class Parts(dict[str, Bundle]):
    """Folders by name: artifacts during a run, and `parts/NAME` in a saved model.

    Each method reads its folder anew. None means that the run's settings did not ask for the part.
    """

    def graph(self, kind: type[R]) -> R:
        """The graph as the class of its kind, such as `WordGraph`. Fields are read on use."""
        return kind.open(self["graph"])

    def adjacency(self) -> sparse.csr_array:
        return self.graph(Links).adjacency

    def radii(self) -> Radii | None:
        return self._optional("radii", Radii)

    def feature_sources(self) -> dict[str, Bundle]:
        """A folder for each source of node features, in the order of the networks."""
        names = [name for name in self if name.startswith(FEATURES)]
        return {name.removeprefix(FEATURES): self[name] for name in names}

    def node_features(self) -> list[np.ndarray | sparse.csr_array]:
        return [NodeFeatures.read(part).features for part in self.feature_sources().values()]

    def joined_node_features(self) -> np.ndarray | sparse.csr_array:
        first, *more = self.node_features()
        return (
            sparse.hstack([*map(sparse.csr_array, (first, *more))], format="csr") if more else first
        )

    def word_features(self) -> np.ndarray | None:
        found = self._optional("word_features", NodeFeatures)
        return found.features if found else None

    def word_vectors(self, device: str) -> WordVectors:
        return WordVectors.read(self, device)

    def views(self) -> list[View]:
        """SHINE's graph of words, then those of tags and entities."""
        annotated = self._optional("annotated", AnnotatedViews)
        return [self.graph(View), *(annotated.views.values() if annotated else ())]

    def tokenizer(self) -> Tokenizer:
        return Tokenizer.read(self["tokenizer"])

    def encoder(self, device: str) -> Encoder:
        return Encoder.read(self["encoder"], device)

    def tuned_encoder(self) -> Bundle | None:
        """What a `FineTunedEncoder` loads."""
        return self["tuned_encoder"].child("model") if "tuned_encoder" in self else None

    def text_states(self) -> TextStates:
        return TextStates.open(self["text_states"])

    def lsa(self) -> LSA | None:
        return LSA.read(self["lsa"]) if "lsa" in self else None

    def smoothed(self) -> np.ndarray:
        return Smoothed.read(self["smoothed"]).vectors

    def class_names(self) -> ClassNames:
        return ClassNames.read(self["class_names"])

    def teaching(self) -> Teaching:
        return Teaching.read(self["teaching"])

    def encoded_words(self) -> EncodedWords | None:
        if (listed := self._optional("words", WordsToEncode)) is None:
            return None
        vectors = Encodings.open(self["word_encodings"]).encodings[:, 0].astype(np.float32)
        return EncodedWords(listed.words, listed.tokens, vectors)

    def other_columns(self) -> OtherColumns | None:
        return self._optional("columns", OtherColumns)

    def _optional(self, name: str, kind: type[R]) -> R | None:
        return kind.read(self[name]) if name in self else None
