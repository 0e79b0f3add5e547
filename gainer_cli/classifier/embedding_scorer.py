"""Scores the user's own embeddings with a model that was fitted on such."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from gainer_cli.datasets.embeddings import stand_in_texts
from gainer_cli.errors import InputError
from gainer_cli.runtime.columns import Column, DescribedTexts
from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.scores import Scores
from gainer_cli.runtime.text_scorer import TextScorer


@dataclass(frozen=True)
class Embeddings:
    """`cells` are those of the other columns, if the model reads any."""

    vectors: np.ndarray
    cells: list[list[str]]

    def __len__(self) -> int:
        return len(self.vectors)

    def __getitem__(self, rows: slice) -> "Embeddings":
        return Embeddings(self.vectors[rows], [column[rows] for column in self.cells])

    def encode(self, texts: Sequence[str]) -> np.ndarray:
        return unit_rows(self.vectors)


@dataclass(frozen=True)
class EmbeddingScorer:
    scorer: TextScorer

    @property
    def other_columns(self) -> list[Column]:
        return self.scorer.other_columns

    def score(self, rows: Embeddings, explain: bool = False) -> Scores:
        width, given = len(self.scorer.view.neighbours.centre), rows.vectors.shape[1]
        if given != width:
            raise InputError(f"X has {given} columns, and the classifier was fitted on {width}.")
        texts = stand_in_texts(rows.vectors)
        described = DescribedTexts(texts, rows.cells) if rows.cells else texts
        scores = replace(self.scorer, encoder=rows).score(described, explain)
        return replace(scores, reasons=["nearest embeddings"] * len(texts) if explain else None)
