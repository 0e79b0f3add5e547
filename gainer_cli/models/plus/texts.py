from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np

from gainer_cli.models.base import Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.linear import LinearClassifier
from gainer_cli.models.margins import RowBlocks
from gainer_cli.models.plus import tagging
from gainer_cli.models.plus.blend import blend_weights
from gainer_cli.models.plus.column_expert import fit_network
from gainer_cli.models.plus.examples import Examples, within
from gainer_cli.models.plus.experts import Expert, discriminant, folded
from gainer_cli.models.plus.graph_of_texts import GraphOfTexts
from gainer_cli.models.plus.prototypes import Prototypes, find_prototypes
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.columns import ColumnNetwork
from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.scores import Scores
from gainer_cli.runtime.text_scorer import TextScorer, Weights
from gainer_cli.training.targets import target_of

DOUBT = 1.0
SVM_C = 0.3
# Logistic regression's C is 1 at 20 labels a class and grows with them, up to a limit.
LABELS_AT_UNIT_C, MAX_C = 20, 10
UNLABELLED_WEIGHT = 0.1
COLUMNS_SHARE = 0.7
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
    linear, so the blend is three matrices, which the runtime's `TextScorer` applies. A table's
    other columns bring a seventh expert, which is a small network.
    """

    scorer: TextScorer
    takes_weights = is_thread_safe = is_scored_as_shipped = True

    def __init__(self, setup: Setup, *, class_names: bool) -> None:
        super().__init__(setup)
        names = setup.parts.class_names()
        self.names = replace(names, vectors=names.vectors * class_names)
        self.graph = GraphOfTexts(setup.parts)
        self.table = setup.parts.other_columns()

    def fit(self, data: TrainingData) -> Fitted:
        data, left_out = within(self.graph, data)
        examples, classes = Examples.of(data, self.graph, self.names, left_out), self.setup.classes
        target, network = target_of(data.labels), self._fit_network(data, examples)
        if target.exclusive:
            prior = prior_shares(len(data.labels) / classes)
        else:
            prior = {
                name: share * data.labels.any() for name, share in tagging.PRIOR_SHARES.items()
            }
        experts = self._experts(examples, [name for name in prior if prior[name]])
        prior |= {"columns": COLUMNS_SHARE} if network else {}
        # Kept as factors of the prior, which differs once the validation rows train too.
        factors = dict(zip(prior, data.choices.get("factors", [1] * len(prior)), strict=True))
        seen = target.learnt(data.validation_labels, data.labels)
        if len(seen) and experts:
            items = data.validation.take(seen)
            views = self.graph.views(examples.viewer, items)
            logits = {name: expert(views) for name, expert in experts.items()}
            logits |= {"columns": network(views.own, self._cells(items))} if network else {}
            labels, start = data.validation_labels[seen], [prior[name] for name in logits]
            counts = None if data.validation_weights is None else data.validation_weights[seen]
            best = blend_weights(list(logits.values()), labels, start, DOUBT, counts)
            factors |= {name: b / s for name, b, s in zip(logits, best, start, strict=True)}

        shares = {name: float(prior[name] * factors[name]) for name in prior}
        blend = folded([(shares[n], each) for n, each in experts.items()], examples.views, classes)
        if not target.exclusive:
            new = np.flatnonzero(~data.labels.any(axis=0) & self.names.informative)
            blend = tagging.with_named_tags(blend, self.graph, self.names.vectors, new)
        if network:
            share = shares["columns"]
            network = replace(network, output=share * network.output, bias=share * network.bias)
        self.scorer = TextScorer(examples.viewer, blend, None, network)
        return Fitted({"weights": list(shares.values()), "factors": list(factors.values())})

    def _fit_network(self, data: TrainingData, examples: Examples) -> ColumnNetwork | None:
        if not (self.table and len(data.labels)):
            return None
        columns = self.table.columns
        rows = np.flatnonzero(examples.weights[: len(data.labels)])
        cells, own = self._cells(data.train.take(rows)), examples.views.own[rows]
        return fit_network(
            own, columns, cells, data.labels[rows], self.setup.classes, self.setup.config.seed
        )

    def _cells(self, items: Items) -> list[list[str]]:
        columns = self.table.cells if self.table else []
        return [[column[row] for row in items.rows] for column in columns]

    def _experts(self, examples: Examples, wanted: list[str]) -> dict[str, Expert]:
        graph, views, classes = self.graph, examples.views, self.setup.classes
        labels, weights = examples.labels, examples.lifted_weights
        c = float(np.clip(len(labels) / classes / LABELS_AT_UNIT_C, 1, MAX_C))
        exclusive = target_of(labels).exclusive
        mix = float(np.interp(len(graph) / classes, TEXTS_A_CLASS, MIX))

        @cache
        def prototypes() -> Prototypes:
            return find_prototypes(graph, self.names.vectors, examples.by_node(len(graph)), mix)

        def regression(x: np.ndarray, mix: float) -> Expert:
            fitted = (
                LinearClassifier.fit(x, labels, classes, "logistic", c, weights)
                if exclusive
                else tagging.regression(x, labels, weights)
            )
            return Expert(fitted.bias, fitted.weight, mix)

        def svm() -> Expert:
            if more := examples.left_out:
                x = RowBlocks([views.ngrams, *examples.viewer.ngrams.in_blocks(more.tokens)])
                y, counts = np.concatenate([labels, more.labels]), np.append(weights, more.weights)
                fitted = (
                    LinearClassifier.of_blocks(x, y, classes, SVM_C * counts)
                    if exclusive
                    else tagging.svm_of_blocks(x, y, counts)
                )
                return Expert(fitted.bias, ngrams=fitted.weight)
            fitted = (
                LinearClassifier.fit(views.ngrams, labels, classes, "hinge", SVM_C, weights)
                if exclusive
                else tagging.svm(views.ngrams, labels, weights)
            )
            return Expert(fitted.bias, ngrams=fitted.weight)

        def nearest_name() -> Expert:
            names, informative = self.names.vectors, self.names.informative[:, None]
            return Expert(
                0.0, 2 * ((names - names.sum(0) / max(informative.sum(), 1)) * informative).T, 0.5
            )

        def analysis() -> Expert:
            others = np.diff(examples.by_node(len(graph)).indptr) == 0
            guessed = (graph.own[others], UNLABELLED_WEIGHT * prototypes().shares[others])
            return discriminant([(views.own, examples.by_class()), guessed], mix / 2)

        makers: dict[str, Callable[[], Expert]] = {
            "smoothed": lambda: regression(views.smoothed, 1),
            "own": lambda: regression(views.own, 0),
            "ngrams": svm,
            "names": nearest_name,
            "prototypes": lambda: prototypes().expert,
            "discriminant": analysis,
        }
        return {name: makers[name]() for name in wanted}

    def predict(self, items: Items) -> np.ndarray:
        return self.score(items).logits

    def score(self, items: Items, explain: bool = False) -> Scores:
        views = self.graph.views(self.scorer.view, items)
        return self.scorer.score_viewed(items.tokens, views, self._cells(items), explain)

    def standalone(self) -> TextScorer:
        view, encoder = self.scorer.view, self.setup.parts.exported_encoder()
        neighbours = replace(view.neighbours, texts=self.graph.texts)
        return replace(self.scorer, view=replace(view, neighbours=neighbours), encoder=encoder)

    def save(self, bundle: Bundle) -> None:
        self.scorer.view.ngrams.write(bundle.child("ngrams"))
        self.scorer.weights.write(bundle.child("weights"))
        if (genuine := self.scorer.view.neighbours.genuine) is not None:
            bundle.put("genuine", genuine)
        if self.scorer.network:
            self.scorer.network.write(bundle.child("columns"))

    def load(self, bundle: Bundle) -> None:
        viewer = self.graph.viewer(Ngrams.read(bundle.child("ngrams")), bundle.get("genuine"))
        network = ColumnNetwork.read(bundle.child("columns")) if bundle.has("columns") else None
        self.scorer = TextScorer(viewer, Weights.read(bundle.child("weights")), None, network)
