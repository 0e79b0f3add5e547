from dataclasses import replace
from functools import cached_property

import numpy as np

from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.linear import LinearClassifier
from gainer_cli.models.plus.blend import blend_weights
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.runtime.lsa import LSA
from gainer_cli.runtime.neighbours import Neighbours
from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.scores import Scores
from gainer_cli.runtime.search import Found, Index
from gainer_cli.runtime.text_scorer import TextScorer, TextViewer, Views, Weights
from gainer_cli.runtime.tokenizer import Tokenizer

# In the order of the class docstring.
PRIOR, DOUBT = (2.0, 2.0, 2.0, 5.0), 1.0
SVM_C = 0.3
# Logistic regression's C is 1 at 20 labels a class and grows with them, up to a limit.
LABELS_AT_UNIT_C, MAX_C = 20, 10


class TextPlus(Model):
    """gainer-plus on texts. Four experts' logits are blended on validation data:

    1. logistic regression on the smoothed vector z;
    2. logistic regression on the text's own vector x;
    3. a linear SVM on word and character n-grams;
    4. with `class_names`, how near x and z are to the vector of each class's name.

    All are linear, so the blend is three matrices, which the runtime's `TextScorer` applies.
    """

    scorer: TextScorer

    def __init__(self, setup: Setup, *, class_names: bool) -> None:
        super().__init__(setup)
        self.names = setup.parts["class_names"].get("vectors") * class_names

    def fit(self, data: TrainingData) -> Fitted:
        view = self._viewer(Ngrams.of(data.train.tokens, pairs=True, pieces=True))
        views, classes = self._views(view, data.train), self.setup.classes
        c = float(np.clip(len(data.train) / classes / LABELS_AT_UNIT_C, 1, MAX_C))
        smoothed = LinearClassifier.fit(views.smoothed, data.labels, classes, "logistic", c)
        own = LinearClassifier.fit(views.own, data.labels, classes, "logistic", c)
        ngrams = LinearClassifier.fit(views.ngrams, data.labels, classes, "hinge", SVM_C)

        shares = data.choices.get("weights", list(PRIOR))
        seen = np.flatnonzero(np.isin(data.validation_labels, data.labels))
        if len(seen):
            held = self._views(view, data.validation.take(seen))
            named = (held.own + held.smoothed) @ self.names.T
            logits = [smoothed(held.smoothed), own(held.own), ngrams(held.ngrams), named]
            shares = blend_weights(logits, data.validation_labels[seen], PRIOR, DOUBT)
        a, b, c, d = shares
        weights = Weights(
            b * own.weight + d * self.names.T,
            a * smoothed.weight + d * self.names.T,
            (c * ngrams.weight).astype(np.float16),
            a * smoothed.bias + b * own.bias + c * ngrams.bias,
        )
        self.scorer = TextScorer(view, weights, None)
        return Fitted({"weights": shares})

    def predict(self, items: Items) -> np.ndarray:
        return self.score(items).logits

    def score(self, items: Items, explain: bool = False) -> Scores:
        return self.scorer.score_encoded(items.tokens, items.encodings, explain)

    def standalone(self, learnt: Bundle) -> TextScorer:
        self.load(learnt)
        parts, view = self.setup.parts, self.scorer.view
        neighbours = replace(view.neighbours, texts=parts["graph"].get("texts"))
        encoder = OnnxEncoder.read(parts["exported"]) if "exported" in parts else None
        return TextScorer(replace(view, neighbours=neighbours), self.scorer.weights, encoder)

    def save(self, bundle: Bundle) -> None:
        bundle.child("ngrams").put_fields(self.scorer.view.ngrams)
        bundle.child("weights").put_fields(self.scorer.weights)

    def load(self, bundle: Bundle) -> None:
        view = self._viewer(bundle.child("ngrams").get_fields(Ngrams))
        self.scorer = TextScorer(view, bundle.child("weights").get_fields(Weights), None)

    def _viewer(self, ngrams: Ngrams) -> TextViewer:
        parts = self.setup.parts
        neighbours = Neighbours(
            parts["graph"].child("index").get_fields(Index),
            parts["graph"].get("centre"),
            parts["smoothed"].get("vectors"),
            parts["radii"].get("radius").astype(np.uint8),
            self._nearest.rows.shape[1],
        )
        lsa = LSA.read(parts["lsa"]) if "lsa" in parts else None
        return TextViewer(parts["tokenizer"].get_fields(Tokenizer), ngrams, neighbours, lsa)

    def _views(self, view: TextViewer, items: Items) -> Views:
        """A text of the graph has its neighbours there, and is not among them."""
        rows = self.setup.parts["graph"].get("rows")
        node = np.searchsorted(rows, items.rows).clip(max=len(rows) - 1)
        found = Found(self._nearest.rows[node], self._nearest.cosines[node])
        own, new = view.own(items.tokens, items.encodings), rows[node] != items.rows
        around = view.neighbours.around(own[new])
        found.rows[new], found.cosines[new] = around.rows, around.cosines
        return view.among(items.tokens, own, found)

    @cached_property
    def _nearest(self) -> Found:
        return self.setup.parts["graph"].child("nearest").get_fields(Found)
