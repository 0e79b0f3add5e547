"""gainer-plus on texts, once it is trained: a matrix for each view of a text."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from scipy import sparse

from .bundle import Bundle
from .cascade import EarlyExit
from .columns import Column, ColumnNetwork
from .encoder import OnnxEncoder, TextEncoder
from .errors import RequestError
from .lsa import LSA
from .neighbours import Neighbours, centred
from .ngrams import Ngrams
from .products import unit_rows, weighted_rows
from .record import Record
from .representation import Blocks, Encoders
from .rows import Rows
from .scores import Scores, top_logit
from .search import Found
from .tokenizer import Tokenizer
from .tokens import Tokens

NEIGHBOURS_SHOWN = 3
LONGEST_QUOTE = 80


@dataclass(frozen=True)
class Views:
    """Some texts' own vectors x, smoothed vectors z and n-grams g, and their nearest texts.

    `nodes` are their places in the graph, or −1 for a new text. `encodings` are the vectors e
    of all the layers that are read.
    """

    own: np.ndarray
    smoothed: np.ndarray
    ngrams: sparse.csr_array
    found: Found
    nodes: np.ndarray
    encodings: np.ndarray | None = None


@dataclass(frozen=True)
class Weights(Record):
    """logits = x own + z smoothed + g ngrams + e layers + bias, as any blend of linear experts."""

    own: np.ndarray
    smoothed: np.ndarray
    ngrams: np.ndarray
    bias: np.ndarray
    layers: np.ndarray | None = None

    def __call__(self, views: Views) -> np.ndarray:
        dense = views.own @ self.own + views.smoothed @ self.smoothed
        if self.layers is not None:
            dense += np.asarray(views.encodings, np.float32) @ self.layers
        return dense + weighted_rows(views.ngrams, self.ngrams) + self.bias

    @cached_property
    def scale(self) -> float:
        """Over this, the top logits of a fold's model compare with those of the final one.

        They grow with the training set, but only about as the root of the weights' length.
        """
        return float((self.own + self.smoothed).var(axis=1).sum() ** 0.25) or 1.0


@dataclass(frozen=True)
class TextViewer:
    """Turns texts into `Views`. Their vectors come from `lsa` if there is one.

    With `labelled_words_only`, a word that only unlabelled texts had is not recognised.
    """

    tokenize: Tokenizer
    ngrams: Ngrams
    neighbours: Neighbours
    lsa: LSA | None
    labelled_words_only: bool = False
    blocks: Blocks | None = None

    def __call__(self, tokens: Tokens, encodings: np.ndarray | None) -> Views:
        own = self.own(tokens, encodings)
        views = self.among(tokens, own, self.neighbours.around(own), np.full(len(own), -1))
        return replace(views, encodings=encodings)

    def own(self, tokens: Tokens, encodings: np.ndarray | None) -> np.ndarray:
        vectors = self.lsa(tokens) if self.lsa else np.asarray(encodings)
        return centred(self.blocks(vectors) if self.blocks else vectors, self.neighbours.centre)

    def recognises(self, tokens: Tokens, own: np.ndarray) -> np.ndarray:
        """An encoder knows every word."""
        if self.lsa is None:
            return tokens.lengths > 0
        known = tokens.within(self.ngrams.vocabulary).lengths > 0
        return known if self.labelled_words_only else known | own.any(axis=1)

    def among(self, tokens: Tokens, own: np.ndarray, found: Found, nodes: np.ndarray) -> Views:
        smoothed = self.neighbours.smooth(own, found.rows)
        return Views(own, smoothed, self.ngrams.transform(tokens), found, nodes)


@dataclass(frozen=True)
class TextScorer:
    view: TextViewer
    weights: Weights
    encoder: TextEncoder | None
    network: ColumnNetwork | None = None
    exit: EarlyExit | None = None

    @classmethod
    def read(cls, bundle: Bundle, encoder: TextEncoder | None = None) -> "TextScorer":
        """`encoder` is for one that could not be saved as an ONNX graph."""
        view = TextViewer(
            Tokenizer.read(bundle.child("tokenizer")),
            Ngrams.read(bundle.child("ngrams")),
            Neighbours.read(bundle.child("neighbours")),
            LSA.read(bundle.child("lsa")) if bundle.has("lsa") else None,
            bundle.get("labelled_words_only"),
            Blocks.read(bundle.child("blocks")) if bundle.has("blocks") else None,
        )
        weights = Weights.read(bundle.child("weights"))
        network = ColumnNetwork.read(bundle.child("columns")) if bundle.has("columns") else None
        early = EarlyExit.read(bundle.child("exit")) if bundle.has("exit") else None
        return cls(view, weights, encoder or read_encoder(bundle), network, early)

    @property
    def other_columns(self) -> list[Column]:
        return self.network.columns if self.network else []

    def write(self, bundle: Bundle) -> None:
        self.view.tokenize.write(bundle.child("tokenizer"))
        self.view.ngrams.write(bundle.child("ngrams"))
        self.view.neighbours.write(bundle.child("neighbours"))
        self.weights.write(bundle.child("weights"))
        bundle.put("labelled_words_only", self.view.labelled_words_only)
        if self.view.lsa:
            self.view.lsa.write(bundle.child("lsa"))
        if self.network:
            self.network.write(bundle.child("columns"))
        if self.view.blocks:
            self.view.blocks.write(bundle.child("blocks"))
        if self.exit:
            self.exit.write(bundle.child("exit"))
        if isinstance(self.encoder, OnnxEncoder | Encoders):
            self.encoder.write(bundle.child("encoder"))

    def score(self, texts: Sequence[str], explain: bool = False) -> Scores:
        rows = Rows.around(texts)
        if self.exit is None or explain or rows.in_full:
            return self.with_early_answers(rows, self._score_in_full(rows, explain))
        leaves, early = self.exit(rows.texts)
        logits, recognised = np.empty((len(rows), early.shape[1]), np.float32), leaves.copy()
        logits[leaves] = early
        signals = np.full((len(rows), 2), np.inf)  # such a text counts as familiar
        if len(others := np.flatnonzero(~leaves)):
            scores = self._score_in_full(rows.take(others), explain)
            logits[others], recognised[others] = scores.logits, scores.recognised
            signals[others] = scores.signals
        return Scores(logits, recognised, signals=signals)

    def with_early_answers(self, texts: Sequence[str], scores: Scores) -> Scores:
        """Give the texts that leave early the table's logits, even though they were encoded."""
        if self.exit is None:
            return scores
        (leaves, early), logits = self.exit(texts), scores.logits.copy()
        logits[leaves] = early
        return replace(scores, logits=logits, recognised=scores.recognised | leaves)

    def _score_in_full(self, rows: Rows, explain: bool) -> Scores:
        cells = self.network.cells_of(rows) if self.network else []
        tokens = Tokens.of(map(self.view.tokenize, rows))
        if rows.vectors is None:
            encodings = self.encoder.encode(rows.texts) if self.encoder else None
            return self.score_viewed(tokens, self.view(tokens, encodings), cells, explain)
        if (given := rows.vectors.shape[1]) != (width := len(self.view.neighbours.centre)):
            raise RequestError(f"X has {given} columns, and the classifier was fitted on {width}.")
        scores = self.score_viewed(
            tokens, self.view(tokens, unit_rows(rows.vectors)), cells, explain
        )
        return replace(scores, reasons=["nearest embeddings"] * len(rows) if explain else None)

    def score_viewed(
        self, tokens: Tokens, views: Views, cells: Sequence[Sequence[str]], explain: bool
    ) -> Scores:
        logits = self.weights(views)
        if self.network:
            logits = logits + self.network(views.own, cells)
        return Scores(
            logits,
            self.view.recognises(tokens, views.own) | bool(self.network),
            self._nearest_texts(views.found) if explain else None,
            self.view.neighbours.radii(views.found.rows) if explain else None,
            self._signals(tokens, views, logits),
            views.found.rows[:, :NEIGHBOURS_SHOWN] if explain else None,
            views.found.cosines[:, :NEIGHBOURS_SHOWN] if explain else None,
        )

    def _signals(self, tokens: Tokens, views: Views, logits: np.ndarray) -> np.ndarray:
        """Without an encoder, a text's vector is of its known words alone, however few they are."""
        sureness = top_logit(logits) / self.weights.scale
        if self.view.lsa:
            return (sureness * self.view.ngrams.known_share(tokens) ** 2)[:, None]
        found, neighbours = views.found, self.view.neighbours
        if neighbours.genuine is not None:
            found = neighbours.genuine_around(views.own, views.nodes, NEIGHBOURS_SHOWN)
        return np.column_stack([sureness, found.cosines[:, :NEIGHBOURS_SHOWN].mean(1)])

    def _nearest_texts(self, found: Found) -> list[str] | None:
        if (texts := self.view.neighbours.texts) is None:
            return None
        return [
            "nearest: " + " | ".join(shortened(texts[j]) for j in row if j >= 0)
            for row in found.rows[:, :NEIGHBOURS_SHOWN].tolist()
        ]


def read_encoder(scorer: Bundle) -> Encoders | OnnxEncoder | None:
    """Models before format version 5 hold one encoder, whose vectors they take as they are."""
    return Encoders.read(scorer.child("encoder")) or OnnxEncoder.read(scorer.child("encoder"))


def shortened(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= LONGEST_QUOTE else f"{text[: LONGEST_QUOTE - 1]}…"
