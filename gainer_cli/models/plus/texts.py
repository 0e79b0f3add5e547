from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.linear import LinearClassifier
from gainer_cli.models.plus.blend import blend_weights
from gainer_cli.models.plus.examples import ClassNames, Examples
from gainer_cli.models.plus.experts import Expert, discriminant, folded
from gainer_cli.models.plus.graph_of_texts import GraphOfTexts
from gainer_cli.models.plus.prototypes import find_prototypes
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.scores import Scores
from gainer_cli.runtime.text_scorer import TextScorer, Weights

DOUBT = 1.0
SVM_C = 0.3
# Logistic regression's C is 1 at 20 labels a class and grows with them, up to a limit.
LABELS_AT_UNIT_C, MAX_C = 20, 10
UNLABELLED_WEIGHT = 0.1
# With few texts a class, the ten nearest are mostly of other classes, and z counts for less.
TEXTS_A_CLASS, MIX = (10, 70), (0, 0.4)


def prior_shares(k: float) -> dict[str, float]:
    """With k labels a class, the experts that learn from examples take over from the prototypes."""
    regression = 2 * k**2 / (k**2 + 20**2) if k >= 4 else 0
    return {
        "smoothed": regression,
        "own": regression,
        "ngrams": 2 * k / (k + 1),
        "names": k / (k + 1),
        "prototypes": 0.3 * 40 / (k + 40) if k else 1,
        "discriminant": 0.5 * k / (k + 0.5) * 100 / (k + 100),
    }


class TextPlus(Model):
    """gainer-plus on texts. Six experts' logits are blended on validation data:

    smoothed, own   logistic regression on the smoothed vector z, and on the text's own vector x
    ngrams          a linear SVM on word and character n-grams
    names           how near x and z are to the vector of each class's name
    prototypes      how near they are to where each class lies among the unlabelled texts
    discriminant    linear discriminant analysis of the examples and of those texts

    A class's name is also one of its examples, unless `class_names` is false. All the experts are
    linear, so the blend is three matrices, which the runtime's `TextScorer` applies.
    """

    scorer: TextScorer
    takes_weights = True

    def __init__(self, setup: Setup, *, class_names: bool) -> None:
        super().__init__(setup)
        names = setup.parts["class_names"].get_fields(ClassNames)
        self.names = replace(names, vectors=names.vectors * class_names)
        self.graph = GraphOfTexts(setup.parts)

    def fit(self, data: TrainingData) -> Fitted:
        examples, classes = Examples.of(data, self.graph, self.names), self.setup.classes
        prior = prior_shares(len(data.labels) / classes)
        experts = self._experts(examples, [name for name in prior if prior[name]])
        # Kept as factors of the prior, which differs once the validation rows train too.
        factors = dict(zip(prior, data.choices.get("factors", [1] * len(prior)), strict=True))
        seen = np.flatnonzero(np.isin(data.validation_labels, data.labels))
        if len(seen):
            views = self.graph.views(examples.viewer, data.validation.take(seen))
            logits, start = [each(views) for each in experts.values()], [prior[n] for n in experts]
            counts = None if data.validation_weights is None else data.validation_weights[seen]
            best = blend_weights(logits, data.validation_labels[seen], start, DOUBT, counts)
            factors |= {name: b / s for name, b, s in zip(experts, best, start, strict=True)}
        shares = {name: prior[name] * factors[name] for name in prior}
        blend = folded([(shares[n], each) for n, each in experts.items()], examples.views, classes)
        self.scorer = TextScorer(examples.viewer, blend, None)
        return Fitted({"weights": list(shares.values()), "factors": list(factors.values())})

    def _experts(self, examples: Examples, wanted: list[str]) -> dict[str, Expert]:
        graph, views, classes = self.graph, examples.views, self.setup.classes
        c = float(np.clip(len(examples.labels) / classes / LABELS_AT_UNIT_C, 1, MAX_C))
        mix, labels = float(np.interp(len(graph) / classes, TEXTS_A_CLASS, MIX)), examples.labels
        in_graph, weights = examples.by_node(len(graph)), examples.lifted_weights
        prototypes = find_prototypes(graph, self.names.vectors, in_graph, mix)

        def regression(x: np.ndarray, mix: float) -> Expert:
            fitted = LinearClassifier.fit(x, labels, classes, "logistic", c, weights)
            return Expert(fitted.bias, fitted.weight, mix)

        def svm() -> Expert:
            fitted = LinearClassifier.fit(views.ngrams, labels, classes, "hinge", SVM_C, weights)
            return Expert(fitted.bias, ngrams=fitted.weight)

        def nearest_name() -> Expert:
            names, telling = self.names.vectors, self.names.telling[:, None]
            return Expert(
                0.0, 2 * ((names - names.sum(0) / max(telling.sum(), 1)) * telling).T, 0.5
            )

        def analysis() -> Expert:
            others = np.diff(in_graph.indptr) == 0
            guessed = (graph.own[others], UNLABELLED_WEIGHT * prototypes.shares[others])
            return discriminant([(views.own, examples.by_class()), guessed], mix / 2)

        makers: dict[str, Callable[[], Expert]] = {
            "smoothed": lambda: regression(views.smoothed, 1),
            "own": lambda: regression(views.own, 0),
            "ngrams": svm,
            "names": nearest_name,
            "prototypes": lambda: prototypes.expert,
            "discriminant": analysis,
        }
        return {name: makers[name]() for name in wanted}

    def predict(self, items: Items) -> np.ndarray:
        return self.score(items).logits

    def score(self, items: Items, explain: bool = False) -> Scores:
        views = self.graph.views(self.scorer.view, items)
        return self.scorer.score_viewed(items.tokens, views, explain)

    def standalone(self) -> TextScorer:
        parts, view = self.setup.parts, self.scorer.view
        neighbours = replace(view.neighbours, texts=self.graph.texts)
        encoder = OnnxEncoder.read(parts["exported"]) if "exported" in parts else None
        return TextScorer(replace(view, neighbours=neighbours), self.scorer.weights, encoder)

    def save(self, bundle: Bundle) -> None:
        bundle.child("ngrams").put_fields(self.scorer.view.ngrams)
        bundle.child("weights").put_fields(self.scorer.weights)

    def load(self, bundle: Bundle) -> None:
        viewer = self.graph.viewer(bundle.child("ngrams").get_fields(Ngrams))
        self.scorer = TextScorer(viewer, bundle.child("weights").get_fields(Weights), None)
