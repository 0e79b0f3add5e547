"""Builders for the encoder that the runtime predicts with, and for its vectors of the texts.

They are costly, so this file imports nothing that they do not need.
"""

import shutil
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from hashlib import blake2b
from pathlib import Path

import numpy as np

from gainer_cli.artifacts.code import code_of
from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.artifacts.user_cache import through_user_cache
from gainer_cli.errors import InputError
from gainer_cli.progress import bar
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.encoder import TEXTS_AT_ONCE, OnnxEncoder
from gainer_cli.runtime.representation import by_layer
from gainer_cli.text.encoder import WEIGHTS, Encoder
from gainer_cli.text.encoder_export import export
from gainer_cli.text.encodings import Encodings, NamedEncoder

Builder = Callable[[Draft], Summary]


def export_builder(named: Artifact, in_8_bits: bool, pieces: int) -> Builder:
    """An encoder is exported once for each user, unless this run has tuned it."""

    def build(draft: Draft) -> Summary:
        encoder = Encoder.read(named, "cpu")
        exported = export(encoder, in_8_bits, inner=not named.has(WEIGHTS))
        # This is written even if nothing is exported, so that it keys what is encoded.
        described = replace(NamedEncoder.read(named), precision=None, layers=[1])
        if exported:
            replace(exported.encoder, pieces=pieces).write(draft)
            described = replace(described, precision=exported.precision, layers=exported.layers)
        replace(described, size=exported.size if exported else encoder.size).write(draft)
        if named.has(WEIGHTS) and not (exported and in_8_bits):  # torch may have to run it
            shutil.copytree(named.path / WEIGHTS, draft.path / WEIGHTS)
        return {"failed": exported is None}

    if named.has(WEIGHTS):
        return build

    def copy(draft: Draft) -> Summary:
        settings = {"encoder": named.digest, "in_8_bits": in_8_bits, "pieces": pieces}
        return through_user_cache("exported-encoder", code_of([__name__]), settings, build, draft)

    return copy


def encode(exported: Bundle, device: str, texts: Sequence[str]) -> np.ndarray:
    """Return [texts, layers, size]. A GPU runs the original, and the export is then in float32.

    Only the runtime reads a text in pieces, so the long ones go through it in any case.
    """
    encoder, layers = OnnxEncoder.read(exported), NamedEncoder.read(exported).layers or [1]
    if encoder is None:
        vectors = Encoder.read(exported, device).encode(texts)
    elif device != "cpu":
        original = Encoder.read(exported, device)
        long = np.flatnonzero(np.array(original.lengths(texts)) >= encoder.max_tokens)
        vectors = original.encode(texts, layers[1:])
        vectors[long] = encoder.encode([texts[i] for i in long.tolist()])
    else:
        with bar("Encoding texts", len(set(texts))) as advance:
            parts = (
                texts[at : at + TEXTS_AT_ONCE] for at in range(0, len(texts) or 1, TEXTS_AT_ONCE)
            )
            return np.concatenate(
                [by_layer(encoder.encode(p, advance), len(layers)) for p in parts]
            )
    return by_layer(vectors, len(layers))


def vectors_builder(
    exported: Bundle, device: str, texts: Callable[[], list[str]], earlier: Iterable[Path]
) -> Builder:
    """A text that one of the `earlier` artifacts of the same encoder holds is not encoded again."""

    def build(draft: Draft) -> Summary:
        wanted = texts()
        hashes = np.array([blake2b(text.encode(), digest_size=16).digest() for text in wanted])
        missing, places, blocks = np.arange(len(wanted)), [], []
        for folder in sorted(earlier, key=lambda path: -path.stat().st_mtime):
            with suppress(InputError, OSError):  # damaged, or just being removed
                held = Encodings.open(Artifact(folder))
                rows = _rows_of(hashes[missing], np.asarray(held.hashes))
                if (rows >= 0).any():
                    blocks.append(held.encodings[rows[rows >= 0]])
                    places.append(missing[rows >= 0])
                    missing = missing[rows < 0]
            if not len(missing):
                break
        if len(missing):
            blocks.append(encode(exported, device, [wanted[i] for i in missing]))
        order = np.concatenate([*places, missing]).argsort()
        Encodings(np.concatenate(blocks)[order], hashes).write(draft)
        return {"encoded": len(missing)}

    return build


def _rows_of(wanted: np.ndarray, held: np.ndarray) -> np.ndarray:
    order = held.argsort()
    rows = order[np.searchsorted(held, wanted, sorter=order).clip(max=len(held) - 1)]
    return np.where(held[rows] == wanted, rows, -1)
