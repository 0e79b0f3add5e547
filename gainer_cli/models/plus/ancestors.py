"""Lets a class borrow from its ancestors, which also learn from partly labelled rows."""

import numpy as np
from scipy import sparse

from gainer_cli.models.base import Levels, TrainingData
from gainer_cli.models.linear import MANY_CLASSES, LinearClassifier
from gainer_cli.models.plus.examples import Examples
from gainer_cli.models.plus.experts import Expert, discriminant
from gainer_cli.models.plus.graph_of_texts import GraphOfTexts
from gainer_cli.training.targets import ONE_CLASS

# About half of what the same experts have on the classes themselves.
ANCESTOR_SHARES = {"ancestors": 0.15, "ancestors' ngrams": 0.8}
SVM_C = 0.3


def ancestor_experts(
    examples: Examples, graph: GraphOfTexts, data: TrainingData, levels: Levels
) -> dict[str, Expert]:
    """Train on each level, and give each class the mean of its ancestors' scores.

    With many classes only the discriminant does, as each would copy its ancestors' n-grams.
    """
    partial = np.flatnonzero((levels.of_unlabelled >= 0).any(axis=0))
    more = graph.views(examples.viewer, data.unlabelled.take(partial))
    own = np.vstack([examples.views.own, more.own])
    ngrams = sparse.vstack([examples.views.ngrams, more.ngrams], format="csr")
    weights = np.append(examples.weights, np.ones(len(partial), np.float32))
    dense, lexical = [], []
    for of_classes, of_unlabelled in zip(levels.of_classes, levels.of_unlabelled, strict=True):
        nodes, count = (
            np.append(of_classes[examples.labels], of_unlabelled[partial]),
            of_classes.max() + 1,
        )
        found = discriminant([(own, ONE_CLASS.indicator(nodes, count) * weights[:, None])], 0)
        dense.append((np.asarray(found.dense)[:, of_classes], np.asarray(found.bias)[of_classes]))
        if examples.classes <= MANY_CLASSES:
            svm = LinearClassifier.fit(ngrams, nodes, count, "hinge", SVM_C, weights * (nodes >= 0))
            lexical.append((svm.weight[:, of_classes], svm.bias[of_classes]))
    weight, bias = (np.mean(each, axis=0) for each in zip(*dense, strict=True))
    experts = {"ancestors": Expert(bias, weight)}
    if lexical:
        weight, bias = (np.mean(each, axis=0) for each in zip(*lexical, strict=True))
        experts["ancestors' ngrams"] = Expert(bias, ngrams=weight)
    return experts
