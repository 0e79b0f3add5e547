"""Trains the look-up table, which is all of gainer-fast and the early exit of gainer-plus."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from gainer_cli.models.fast.features import Features
from gainer_cli.models.fast.lessons import Lessons
from gainer_cli.models.linear import MANY_CLASSES
from gainer_cli.models.margins import fit_margins
from gainer_cli.models.rivals import fit_against_rivals
from gainer_cli.runtime.table_scorer import LogitTable, TableScorer
from gainer_cli.text.stored import EncodedWords


def fit_table(lessons: Lessons, words: EncodedWords | None, c: float) -> TableScorer:
    classes = lessons.shares.shape[1]
    is_many = classes > MANY_CLASSES
    features = Features.of(lessons.texts, None if is_many else words, classes)
    # Margins lie about −1 to 1. This is near what calibration makes of them, where it can.
    scale = np.float32(1 + np.log(classes))

    def table_of(count: int) -> LogitTable:
        first = replace(features, x=features.x[:count])
        if is_many:  # spellings and vectors would give every word a weight for every class
            found = fit_against_rivals(first.x, lessons.shares[:count].rint(), costs[:count])
            rows = sparse.csr_array(found.weight * (scale * features.idf[:, None]))
            return LogitTable.of(rows, scale * found.bias)
        weights, bias = fit_margins(first, lessons.shares[:count].toarray(), costs[:count])
        return features.table(scale * weights, scale * bias)

    costs, every = c * lessons.weights, len(lessons.texts)
    scorer = features.scorer(table_of(every), lessons.genuine)
    return replace(scorer, genuine=table_of(lessons.genuine)) if lessons.genuine < every else scorer
