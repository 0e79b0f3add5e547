"""The items of a model that declares `needs: {sentences: true}`."""

from dataclasses import dataclass

import numpy as np

from gainer_cli.models.base import Items
from gainer_cli.text.sentence_lists import Sentences


@dataclass(frozen=True, kw_only=True)
class Documents(Items):
    sentences: Sentences

    @classmethod
    def of(cls, items: Items, sentences: Sentences) -> "Documents":
        return cls(**vars(items), sentences=sentences)

    @staticmethod
    def sentences_of(items: Items) -> Sentences:
        if not isinstance(items, Documents):
            raise LookupError("the model's config file must declare `needs: {sentences: true}`")
        return items.sentences

    def take(self, places: np.ndarray) -> "Documents":
        return Documents.of(super().take(places), self.sentences.take(places))
