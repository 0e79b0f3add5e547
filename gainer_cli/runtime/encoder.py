"""A text encoder as an ONNX graph from token ids to one vector a text."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any, Protocol

import numpy as np
from tokenizers import Tokenizer

from .bundle import Bundle
from .cores import usable_cores
from .products import unit_rows
from .tokenizer import whole_characters

GRAPH, TOKENIZER = "encoder.onnx", "tokenizer.json"
OWN_OUTPUT = "vectors"
TOKENS_PER_BATCH = 256
TEXTS_AT_ONCE = 8192
MAX_CHARACTERS_PER_TOKEN = 20


class TextEncoder(Protocol):
    def encode(self, texts: Sequence[str]) -> np.ndarray: ...


@dataclass(frozen=True, repr=False)
class OnnxEncoder:
    """Pooling and normalisation are part of the graph. `prompt` is put before each text.

    A text of over `max_tokens` is read in up to `pieces` pieces, whose vectors are averaged.
    `outputs` names the graph's vectors, deepest first: the encoder's own, and inner layers' means.
    """

    graph: bytes
    tokenizer: bytes
    prompt: str
    max_tokens: int
    pieces: int = 1
    outputs: Sequence[str] = (OWN_OUTPUT,)

    @classmethod
    def read(cls, bundle: Bundle) -> "OnnxEncoder | None":
        if not bundle.has(GRAPH):
            return None
        return cls(bundle.get_bytes(GRAPH), bundle.get_bytes(TOKENIZER), **bundle.get("reading"))

    def write(self, bundle: Bundle) -> None:
        bundle.put_bytes(GRAPH, self.graph)
        bundle.put_bytes(TOKENIZER, self.tokenizer)
        bundle.put("reading", {each.name: getattr(self, each.name) for each in fields(self)[2:]})

    def encode(
        self, texts: Sequence[str], advance: Callable[[int], None] = lambda texts: None
    ) -> np.ndarray:
        """Return each text's outputs side by side. Each distinct text is encoded once."""
        place = {text: i for i, text in enumerate(dict.fromkeys(texts or [""]))}
        distinct = list(place)
        blocks = [
            self._encode(distinct[start : start + TEXTS_AT_ONCE], advance)
            for start in range(0, len(distinct), TEXTS_AT_ONCE)
        ]
        return np.concatenate(blocks)[[place[text] for text in texts]]

    def count_cut(self, texts: Sequence[str]) -> int:
        """How many of the texts are not read to their end."""
        limit = self.pieces * self.max_tokens
        long = (text for text in texts if len(text) > limit // 8)
        beyond = limit * MAX_CHARACTERS_PER_TOKEN
        return sum(len(t) > beyond or len(self._pieces_of(t)) > self.pieces for t in long)

    def describe_cuts(self, count: int) -> str:
        return (
            f"{count:,} text(s) were cut for the encoder, which reads {self.pieces} piece(s) of "
            f"{self.max_tokens} tokens; `fit encoder.pieces=N` sets that. All their words count."
        )

    def _encode(self, texts: list[str], advance: Callable[[int], None]) -> np.ndarray:
        pieces = [self._pieces_of(text)[: self.pieces] for text in texts]
        ids, session = [piece for each in pieces for piece in each], self._session
        batches, vectors = list(_of_one_length(ids)), []
        starts = np.cumsum([0, *map(len, pieces)])[:-1]
        is_first = np.isin(np.arange(len(ids)), starts)

        def run(batch: list[int]) -> np.ndarray:
            inputs = {"ids": np.array([ids[i] for i in batch], np.int64)}
            return np.hstack(session.run(list(self.outputs), inputs))

        # No thread outlives the call, so a forked process inherits none that it would wait for.
        with ThreadPoolExecutor(usable_cores()) as pool:
            for batch, encoded in zip(batches, pool.map(run, batches), strict=True):
                vectors.append(encoded)
                advance(int(is_first[batch].sum()))
        in_order = np.concatenate(vectors)[np.argsort(np.concatenate(batches))]
        tokens, outputs = np.array(list(map(len, ids)), np.float32), len(self.outputs)
        return np.hstack([_pooled(each, tokens, starts) for each in np.hsplit(in_order, outputs)])

    def _pieces_of(self, text: str) -> list[list[int]]:
        longest = self.pieces * self.max_tokens * MAX_CHARACTERS_PER_TOKEN
        encoded = self._tokenizer.encode(self.prompt + whole_characters(text[:longest]))
        if len(ids := encoded.ids) <= self.max_tokens:
            return [ids or [0]]
        # The library can cut a text too, but its releases 0.23.1 and 0.23.2 lose the later pieces.
        own = [place for place, sequence in enumerate(encoded.sequence_ids) if sequence is not None]
        opening, body, closing = ids[: own[0]], ids[own[0] : own[-1] + 1], ids[own[-1] + 1 :]
        room = self.max_tokens - len(opening) - len(closing)
        return [[*opening, *body[at : at + room], *closing] for at in range(0, len(body), room)]

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        tokenizer = Tokenizer.from_buffer(self.tokenizer)
        tokenizer.no_padding()
        tokenizer.no_truncation()
        return tokenizer

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        onnxruntime.disable_telemetry_events()  # for a program that loaded it before this package
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads, options.log_severity_level = 1, 3
        # Without this, 8-bit products overflow on x86 processors that lack VNNI.
        options.add_session_config_entry("session.x64quantprecision", "1")
        return onnxruntime.InferenceSession(self.graph, options, ["CPUExecutionProvider"])

    def __reduce__(self) -> tuple[Any, ...]:
        return OnnxEncoder, tuple(getattr(self, each.name) for each in fields(self))


def _pooled(vectors: np.ndarray, tokens: np.ndarray, starts: np.ndarray) -> np.ndarray:
    """The mean of each text's pieces by their tokens, as long as they are on average."""
    pooled, several = vectors[starts], np.diff(starts, append=len(vectors)) > 1
    if several.any():
        lengths = np.add.reduceat(tokens * np.linalg.norm(vectors, axis=1), starts)
        lengths /= np.add.reduceat(tokens, starts)
        means = unit_rows(np.add.reduceat(tokens[:, None] * vectors, starts))
        pooled[several] = (lengths[:, None] * means)[several]
    return pooled


def _of_one_length(ids: list[list[int]]) -> Iterator[list[int]]:
    """Padding would cost time, and let a text's rounding depend on the rest of its batch."""
    by_length = defaultdict(list)
    for place, each in enumerate(ids):
        by_length[len(each)].append(place)
    for length, places in by_length.items():
        size = max(TOKENS_PER_BATCH // length, 1)
        yield from (places[start : start + size] for start in range(0, len(places), size))
