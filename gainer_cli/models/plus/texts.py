from collections.abc import Callable
from dataclasses import replace
from functools import cache

import numpy as np
from scipy import sparse

from gainer_cli.models.base import Choices, Fitted, Items, Model, Setup, TrainingData
from gainer_cli.models.linear import MANY_CLASSES, LinearClassifier
from gainer_cli.models.margins import RowBlocks
from gainer_cli.models.plus import tagging
from gainer_cli.models.plus.ancestors import ANCESTOR_SHARES, ancestor_experts
from gainer_cli.models.plus.blend import blend_weights
from gainer_cli.models.plus.column_expert import fit_network
from gainer_cli.models.plus.early_exit import ExitRule, fit_exit
from gainer_cli.models.plus.examples import Examples, within
from gainer_cli.models.plus.experts import Expert, discriminant, folded
from gainer_cli.models.plus.graph_of_texts import GraphOfTexts
from gainer_cli.models.plus.prototypes import Prototypes, find_prototypes
from gainer_cli.models.rivals import fit_against_rivals
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.cascade import EarlyExit
from gainer_cli.runtime.columns import ColumnNetwork
from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.scores import Scores
from gainer_cli.runtime.text_scorer import TextScorer, Weights
from gainer_cli.text.kept import KeptEncoders
from gainer_cli.training.layer_choice import ridge
from gainer_cli.training.targets import target_of

DOUBT = 1.0
SVM_C = 0.3
# Logistic regression's C is 1 at 20 labels a class and grows with them, up to a limit.
LABELS_AT_UNIT_C, MAX_C = 20, 10
RIDGE_TO_LOGITS = 10  # for many tags, where ridge regression stands in for logistic regression
# "None of these" has no name and no centre, and its texts lie among the others. These factors are
# about what out-of-fold scores chose on samples of a chatbot's traffic.
WITH_AN_OTHER = {"smoothed": 0.1, "names": 0.2, "prototypes": 0.25, "own": 1.3}
UNLABELLED_WEIGHT, SIZE_PRIOR = 0.1, 0.5
COLUMNS_SHARE = 0.7
LAYERS_SHARE = 4.0  # ridge regression gives about 0 to 1, and logits span several times that
# With few texts a class, the ten nearest are mostly of other classes, and z counts for less.
TEXTS_A_CLASS, MIX = (10, 70), (0, 0.4)


def prior_shares(k: float, unlabelled: float = 0.0) -> dict[str, float]:
    """With k labels a class, the experts that learn from examples take over from the prototypes.

    `unlabelled` is such texts' share of the graph. The discriminant learns most from them.
    """
    if not k:
        return {"prototypes": 1 / 3, "discriminant": 2 / 3}
    regression = 2 * k**2 / (k**2 + 20**2) if k >= 4 else 0
    boost = 1 + 4 * unlabelled * 10 / (k + 10)
    shares = {
        "smoothed": regression,
        "own": regression,
        "ngrams": 2 * k / (k + 1),
        "names": k / (k + 1),
        "prototypes": 0.3 * 40 / (k + 40),
        "discriminant": boost * 0.5 * k / (k + 0.5) * 100 / (k + 100),
    }
    return {name: share / boost**0.5 for name, share in shares.items()}


class TextPlus(Model):
    """gainer-plus on texts. The experts' logits are blended on validation data:

    smoothed, own   logistic regression on the smoothed vector z, and on the text's own vector x
    ngrams          a linear SVM on word and character n-grams
    names           how near x and z are to the vector of each class's name
    prototypes      how near they are to where each class lies among the unlabelled texts
    discriminant    linear discriminant analysis of the examples and of those texts
    layers          ridge regression on the inner layers too, if the labels have chosen any
    ancestors       in a hierarchy, the discriminant and the SVM of each level above the classes

    A class's name is also one of its examples, unless `class_names` is false. All the experts are
    linear, so the blend is a few matrices, which the runtime's `TextScorer` applies. A table's
    other columns bring one more expert, which is a small network. With `cascade` and enough labels,
    a look-up table answers the texts that it is sure of, and they are not encoded.
    """

    scorer: TextScorer
    takes_weights = is_thread_safe = is_scored_as_shipped = True

    def __init__(self, setup: Setup, *, class_names: bool, cascade: bool = True) -> None:
        super().__init__(setup)
        self.graph, self.cascade = GraphOfTexts(setup.parts), cascade
        names = self.graph.class_names()
        self.names = replace(names, vectors=names.vectors * class_names)
        self.table, self.encoders = setup.parts.other_columns(), KeptEncoders.of(setup.parts)

    def fit(self, data: TrainingData) -> Fitted:
        every, (data, left_out) = data, within(self.graph, data)
        examples, classes = Examples.of(data, self.graph, self.names, left_out), self.setup.classes
        target, network = target_of(data.labels), self._fit_network(data, examples)
        if target.exclusive:
            unlabelled = 1 - len(data.labels) / len(self.graph) if self.encoders else 0
            prior = prior_shares(len(data.labels) / classes, max(unlabelled, 0))
        else:
            prior = {
                name: share * data.labels.any() for name, share in tagging.PRIOR_SHARES.items()
            }
        if self.names.other is not None:
            prior = {name: share * WITH_AN_OTHER.get(name, 1) for name, share in prior.items()}
        if target.exclusive and classes > MANY_CLASSES and len(data.labels):
            # A pass of logistic regression costs rows × classes, and the discriminant needs none.
            prior["discriminant"] += (prior.pop("own") + prior.pop("smoothed")) / 4
        experts = self._experts(examples, [name for name in prior if prior[name]])
        if inner := self._inner_layers(data):
            experts["layers"], prior["layers"] = inner, LAYERS_SHARE
        if data.levels and len(data.labels):
            borrowed = ancestor_experts(examples, self.graph, data, data.levels)
            experts |= borrowed
            prior |= {name: ANCESTOR_SHARES[name] for name in borrowed}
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
        choices = {"weights": list(shares.values()), "factors": list(factors.values())}
        return Fitted({**choices, **self._add_exit(every)})

    def _add_exit(self, data: TrainingData) -> Choices:
        """The table reads words alone, and knows one class a row, from examples of each."""
        suits = target_of(data.labels).exclusive and not self.table and self.encoders
        if not (self.cascade and suits and len(np.unique(data.labels)) == self.setup.classes):
            return ExitRule().as_choices()
        names = np.where(self.names.informative, self.names.texts, "").tolist()
        blend = self.predict(data.validation) if len(data.validation) else None
        early, rule = fit_exit(data, names, blend)
        self.scorer = replace(self.scorer, exit=early)
        return rule.as_choices()

    def _inner_layers(self, data: TrainingData) -> Expert | None:
        if (encodings := data.train.encodings) is None or not self.encoders.inner_widths:
            return None
        wanted = target_of(data.labels).indicator(data.labels, self.setup.classes)
        weights = np.ones(len(encodings), np.float32) if data.weights is None else data.weights
        sizes = [*self.encoders.widths, *self.encoders.inner_widths]
        weight, bias = ridge(encodings, sizes, wanted, weights)
        return Expert(bias, layers=weight)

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
            if classes > MANY_CLASSES:
                tags = target_of(labels).indicator(labels, classes)
                weight, bias = ridge(x, [x.shape[1]], tags, weights)
                return Expert(RIDGE_TO_LOGITS * bias, RIDGE_TO_LOGITS * weight, mix)
            fitted = (
                LinearClassifier.fit(x, labels, classes, "logistic", c, weights)
                if exclusive
                else tagging.regression(x, labels, weights)
            )
            return Expert(fitted.bias, fitted.weight, mix)

        def sparse_svm() -> Expert:
            x, y, counts = views.ngrams, labels, weights
            if more := examples.left_out:
                x = sparse.vstack([x, examples.viewer.ngrams.transform(more.tokens)], format="csr")
                y, counts = np.concatenate([y, more.labels]), np.append(counts, more.weights)
            fitted = fit_against_rivals(x, target_of(y).indicator(y, classes), SVM_C * counts)
            return Expert(fitted.bias, ngrams=fitted.weight)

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
            found = discriminant([(views.own, examples.by_class()), guessed], mix / 2)
            # Without this prior, a class that never occurs would draw texts from its neighbours.
            sizes = np.log1p(prototypes().shares[others].sum(axis=0), dtype=np.float32)
            return replace(found, bias=found.bias + SIZE_PRIOR * sizes)

        makers: dict[str, Callable[[], Expert]] = {
            "smoothed": lambda: regression(views.smoothed, 1),
            "own": lambda: regression(views.own, 0),
            "ngrams": sparse_svm if classes > MANY_CLASSES else svm,
            "names": nearest_name,
            "prototypes": lambda: prototypes().expert,
            "discriminant": analysis,
        }
        return {name: makers[name]() for name in wanted}

    def predict(self, items: Items) -> np.ndarray:
        return self.score(items).logits

    def score(self, items: Items, explain: bool = False) -> Scores:
        views = self.graph.views(self.scorer.view, items)
        scores = self.scorer.score_viewed(items.tokens, views, self._cells(items), explain)
        return self.scorer.with_early_answers(items.texts, scores)

    def standalone(self) -> TextScorer:
        view, encoder = self.scorer.view, self.encoders.for_the_runtime()
        neighbours = replace(view.neighbours, texts=self.graph.texts)
        return replace(self.scorer, view=replace(view, neighbours=neighbours), encoder=encoder)

    def save(self, bundle: Bundle) -> None:
        self.scorer.view.ngrams.write(bundle.child("ngrams"))
        self.scorer.weights.write(bundle.child("weights"))
        if (genuine := self.scorer.view.neighbours.genuine) is not None:
            bundle.put("genuine", genuine)
        if self.scorer.network:
            self.scorer.network.write(bundle.child("columns"))
        if self.scorer.exit:
            self.scorer.exit.write(bundle.child("exit"))

    def load(self, bundle: Bundle) -> None:
        viewer = self.graph.viewer(Ngrams.read(bundle.child("ngrams")), bundle.get("genuine"))
        network = ColumnNetwork.read(bundle.child("columns")) if bundle.has("columns") else None
        early = EarlyExit.read(bundle.child("exit")) if bundle.has("exit") else None
        weights = Weights.read(bundle.child("weights"))
        self.scorer = TextScorer(viewer, weights, None, network, early)
