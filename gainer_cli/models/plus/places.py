"""Where in its document a sentence seems to belong, judged from the sentence alone.

Three ridge regressions, for its relative place and for being first or last, learn from the order
of the training documents' sentences. They need no labels but to know which orders to trust.
"""

import zlib

import numpy as np
import regex
from scipy import sparse
from sklearn.feature_extraction import FeatureHasher
from sklearn.linear_model import Ridge

from gainer_cli.models.plus.flow import Flow
from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.tfidf import divide_rows

HASHED_CUES = 2**16
PENALTY, FOLDS = 30.0, 8
_TOKEN = regex.compile(r"\w+|[^\w\s]")


def hashed(cues: list[list[str]]) -> sparse.csr_array:
    hasher = FeatureHasher(HASHED_CUES, input_type="string", alternate_sign=False, dtype=np.float32)
    return sparse.csr_array(hasher.transform(cues or [[]]))[: len(cues)]


def cues_of(flow: Flow) -> sparse.csr_array:
    """[sentences, cues]: how it opens, its words, its vector, and a few counts."""
    texts = flow.sentences.texts
    words = hashed([list(set(_TOKEN.findall(text.lower()))) for text in texts])
    counts = [[len(text), sum(map(str.isupper, text))] for text in texts]
    shared = flow.mentions @ (flow.mentions.sum(axis=0) > 1)
    typical = (flow.vectors * (flow.vectors - flow.centred(flow.vectors))).sum(axis=1)
    numbers = np.column_stack([np.log1p(counts).reshape(-1, 2), np.log1p(shared), 5 * typical])
    blocks = [
        hashed([_opening(text) for text in texts]),
        divide_rows(words, np.sqrt(words.sum(axis=1)) / 3),
        unit_rows(flow.centred(flow.vectors)),
        2 * flow.centred(numbers),
    ]
    return sparse.hstack(list(map(sparse.csr_array, blocks)), format="csr", dtype=np.float32)


def learn_places(flow: Flow, trusted: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The weights, and each sentence's places from weights that never saw its document.

    Documents with the same sentences share a fold, so that a shuffled copy counts as seen.
    """
    sentences, cues = flow.sentences, cues_of(flow)
    place, last = sentences.place, sentences.lengths[sentences.document] - 1
    targets = flow.centred(
        np.column_stack([place / np.maximum(last, 1), place == 0, place == last])
    )
    usable = trusted[sentences.document] & (last > 0)

    def weights(rows: np.ndarray) -> np.ndarray:
        if not rows.any():
            return np.zeros((cues.shape[1], targets.shape[1]), np.float32)
        ridge = Ridge(PENALTY, fit_intercept=False, solver="lsqr", tol=1e-3)
        return ridge.fit(cues[rows], targets[rows]).coef_.T.astype(np.float32)

    checksums = [zlib.crc32(text.encode(errors="replace")) % FOLDS for text in sentences.texts]
    fold = np.bincount(sentences.document, checksums)[sentences.document] % FOLDS
    held_out = np.zeros(targets.shape)
    for each in np.unique(fold):
        held_out[fold == each] = cues[fold == each] @ weights(usable & (fold != each))
    return weights(usable), flow.centred(held_out)


def predict_places(flow: Flow, weights: np.ndarray) -> np.ndarray:
    return flow.centred(cues_of(flow) @ weights)


def _opening(text: str) -> list[str]:
    words = _TOKEN.findall(text[:80])[:3]
    shapes = "".join(w[0] if not w[0].isalnum() else "Aa"[w[0].islower()] for w in words)
    words = [word.lower() for word in words]
    return [shapes, " ".join(words[:2]), *(f"{i}:{word}" for i, word in enumerate(words))]
