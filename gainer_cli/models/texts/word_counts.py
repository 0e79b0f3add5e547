"""The training words and their counts, for the models that start from a topic model."""

from scipy import sparse

from gainer_cli.errors import InputError
from gainer_cli.models.base import TrainingData
from gainer_cli.runtime.tokens import Vocabulary


def training_counts(data: TrainingData) -> tuple[Vocabulary, sparse.csr_array]:
    """The labelled texts' words, and [texts, words] for those texts and then the unlabelled."""
    vocabulary = data.train.tokens.vocabulary()
    if not len(vocabulary):
        raise InputError(
            "The training texts hold no words. Check the text column and the cleaning."
        )
    parts = [items for items in (data.train, data.unlabelled) if len(items)]
    return vocabulary, sparse.vstack([p.tokens.within(vocabulary).counts() for p in parts], "csr")
