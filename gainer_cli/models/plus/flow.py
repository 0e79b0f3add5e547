"""How a document's sentences follow one another, as a few numbers.

Only sentences within `REACH` of each other are compared, so the time is in proportion to the
document's length.
"""

import re
from functools import cached_property

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS
from sklearn.preprocessing import normalize

from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text.sentence_lists import Sentences

REACH = 12
STEM_LETTERS = 5
PAIRS_AT_ONCE = 20_000
_YEAR = re.compile(r"\b(?:1\d|20)\d\d\b")
MONTHS = [
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
]  # fmt: skip
_DAY = re.compile(rf"\b(?:(\d\d?) )?({'|'.join(MONTHS)})(?: (\d\d?))?\b")


def averager(groups: np.ndarray, count: int) -> sparse.csr_array:
    """The matrix that takes the mean of each group's rows, or 0 for an empty group."""
    shares = 1 / np.bincount(groups, minlength=count)[groups].astype(np.float32)
    return sparse.csr_array((shares, (groups, np.arange(len(groups)))), (count, len(groups)))


class Flow:
    def __init__(self, sentences: Sentences) -> None:
        self.sentences = sentences
        self.earlier, self.later = sentences.pairs(REACH)
        self.gap, self.document = self.later - self.earlier, sentences.document[self.earlier]
        self.steps = np.flatnonzero(self.gap == 1)
        self.over_pairs = averager(self.document, sentences.documents)
        self.over_steps = averager(self.document[self.steps], sentences.documents)
        self.over_sentences = averager(sentences.document, sentences.documents)
        self.words = list(map(Tokenizer("unicode"), sentences.texts))

    def centred(self, x: np.ndarray) -> np.ndarray:
        """Each sentence's row, less its document's mean."""
        return x - (self.over_sentences @ x)[self.sentences.document]

    @cached_property
    def vectors(self) -> np.ndarray:
        return unit_rows(self.sentences.vectors)

    @cached_property
    def mentions(self) -> sparse.csr_array:
        """[sentences, a column for each stem of each document], 1 where it occurs."""
        stems = Tokens.of(
            [word[:STEM_LETTERS] for word in words if word not in ENGLISH_STOP_WORDS]
            for words in self.words
        )
        document = np.repeat(self.sentences.document, stems.lengths)
        distinct, columns = np.unique(document * len(stems.words) + stems.ids, return_inverse=True)
        entries = (np.ones(len(columns), np.float32), columns, stems.offsets)
        mentions = sparse.csr_array(entries, (len(stems), len(distinct) + 1))
        mentions.sum_duplicates()
        return mentions.sign()

    @cached_property
    def likeness(self) -> np.ndarray:
        """[pairs, 2]: the cosine of their vectors, and that of their stems.

        A stem counts for more the fewer of the document's sentences have it.
        """
        rare = self.mentions.copy()
        length = np.repeat(self.sentences.lengths[self.sentences.document], np.diff(rare.indptr))
        rare.data = np.log((length + 1) / np.bincount(rare.indices)[rare.indices])
        rare = normalize(rare) if rare.nnz else rare
        blocks = np.array_split(np.arange(len(self.gap)), len(self.gap) // PAIRS_AT_ONCE + 1)
        cosines = [
            np.concatenate([(x[self.earlier[b]] * x[self.later[b]]).sum(axis=1) for b in blocks])
            for x in (self.vectors, rare)
        ]
        return np.column_stack([cosines[0], np.sqrt(cosines[1])])

    @cached_property
    def affinity(self) -> np.ndarray:
        """`likeness`, less what each of the two sentences has with all its other partners."""
        partners = averager(np.append(self.earlier, self.later), len(self.words))
        usual = partners @ np.vstack([self.likeness] * 2)
        overall = (self.over_pairs @ self.likeness)[self.document]
        return self.likeness - usual[self.earlier] - usual[self.later] + overall

    def nearness(self) -> np.ndarray:
        """Whether affinity is higher between neighbours than at a distance."""
        nearer = np.column_stack([self.gap == 1, self.gap == 2, -np.log(self.gap)])
        nearer -= (self.over_pairs @ nearer)[self.document]
        return np.hstack([self.over_pairs @ (nearer * a[:, None]) for a in self.affinity.T])

    def direction(self, places: np.ndarray) -> np.ndarray:
        """Whether the sentences' predicted `places`, and the dates they name, run forward."""
        dates = np.array([_date(text) for text in self.sentences.texts], float).reshape(-1, 3)
        years, months, days = np.nan_to_num(np.sign(dates[self.later] - dates[self.earlier])).T
        in_time = [years, months * (years == 0), days * (years == 0) * (months == 0)]
        forward = np.column_stack([places[self.later] - places[self.earlier], *in_time])
        place, length = self.sentences.place, self.sentences.lengths[self.sentences.document]
        ends = [(length * end)[:, None] * places for end in (place == 0, place == length - 1)]
        means = [self.over_pairs @ forward, self.over_steps @ forward[self.steps]]
        return np.hstack([*means, self.over_sentences @ np.hstack(ends)])

    def texture(self) -> np.ndarray:
        """What no shuffle changes: lengths, repetition, and how alike the sentences are."""
        words = np.array([len(each) for each in self.words], float)
        given = self.mentions @ (self.mentions.sum(axis=0) > 1) / (self.mentions.sum(axis=1) + 1)
        each = np.column_stack([np.log1p(words), np.log1p(words) ** 2, given])
        pairs = np.hstack([self.likeness, self.likeness**2, self.likeness**4])
        sizes = np.log1p(self.sentences.lengths)[:, None]
        return np.hstack([sizes, self.over_sentences @ each, self.over_pairs @ pairs])

    def weakest_steps(self) -> np.ndarray:
        """For each document, the sentence least like the one after it, or −1 if it has no step."""
        ranked = self.steps[
            np.lexsort((self.likeness[self.steps].sum(axis=1), self.document[self.steps]))
        ]
        documents, first = np.unique(self.document[ranked], return_index=True)
        weakest = np.full(self.sentences.documents, -1)
        weakest[documents] = self.earlier[ranked[first]]
        return weakest


def _date(text: str) -> tuple[float, float, float]:
    """The first year, month and day that the sentence names, each NaN if there is none."""
    year, day = _YEAR.search(text), _DAY.search(text)
    return (
        int(year[0]) if year else np.nan,
        MONTHS.index(day[2]) if day else np.nan,
        float(day[1] or day[3] or "nan") if day else np.nan,
    )
