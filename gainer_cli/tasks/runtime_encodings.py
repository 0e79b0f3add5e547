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

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.errors import InputError
from gainer_cli.progress import bar
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.text.encoder import WEIGHTS, Encoder
from gainer_cli.text.encoder_export import export
from gainer_cli.text.encodings import Encodings, NamedEncoder

Builder = Callable[[Draft], Summary]


def export_builder(named: Bundle, in_8_bits: bool, pieces: int) -> Builder:
    def build(draft: Draft) -> Summary:
        exported = export(Encoder.read(named, "cpu"), in_8_bits)
        if exported:
            replace(exported.encoder, pieces=pieces).write(draft)
        # Stays even if nothing is exported, so that what is encoded is keyed by the encoder.
        precision = exported.precision if exported else None
        replace(NamedEncoder.read(named), precision=precision).write(draft)
        if named.has(WEIGHTS) and not (exported and in_8_bits):  # torch may have to run it
            shutil.copytree(named.path / WEIGHTS, draft.path / WEIGHTS)
        return {}

    return build


def encode(exported: Bundle, device: str, texts: Sequence[str]) -> np.ndarray:
    """A GPU runs the original, and the export is then in float32, which gives the same vectors.

    Only the runtime reads a text in pieces, so the long ones go through it in any case.
    """
    encoder = OnnxEncoder.read(exported)
    if encoder is None:
        return Encoder.read(exported, device).encode(texts)
    if device != "cpu":
        original = Encoder.read(exported, device)
        long = np.flatnonzero(np.array(original.lengths(texts)) >= encoder.max_tokens)
        vectors = original.encode(texts)
        vectors[long] = encoder.encode([texts[i] for i in long.tolist()])
        return vectors
    with bar("Encoding texts", len(set(texts))) as advance:
        return encoder.encode(texts, advance)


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
