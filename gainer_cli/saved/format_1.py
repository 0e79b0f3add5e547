"""Converts a saved model of format version 1, without rounding anything that it holds."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from gainer_cli.artifacts.manifest import MANIFEST
from gainer_cli.graphs.nearest import lists_of
from gainer_cli.runtime.answering import Answering
from gainer_cli.runtime.bundle import Bundle, HeldBundle
from gainer_cli.runtime.classifier import ANSWERING, SCORER
from gainer_cli.runtime.lsa import LSA
from gainer_cli.runtime.neighbours import Neighbours
from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.search import Index
from gainer_cli.runtime.text_scorer import TextScorer, TextViewer, Weights
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.saved.about import About

KEPT_KEYS = ("config", "overrides", "columns", "parts", "ids", "node_labels")


def converted(old: HeldBundle) -> HeldBundle:
    values, new = old.get("about"), HeldBundle({}, origin=old.origin)
    about = About.of({key: values[key] for key in KEPT_KEYS})
    if (about.task, about.config["model"]["graph"]) == ("stc", "text"):
        _text_scorer(old, about.config["model"]["settings"]).write(new.child(SCORER))
        old.child("parts/encoder").copy_to(new.child("parts/encoder"))
        about = replace(about, parts=[name for name in about.parts if name == "encoder"])
    else:
        new.files.update({name: file for name, file in old.files.items() if name != MANIFEST})
    if about.node_labels:
        labels = [label for label in about.node_labels if label >= 0]
        about = replace(about, counts=np.bincount(labels).tolist())
    about.write(new)
    answering = (values.get(key) for key in ("classes", "prior", "temperature", "label_values"))
    Answering(*answering).write(new.child(ANSWERING))
    return new


def _text_scorer(old: Bundle, settings: Mapping[str, bool]) -> TextScorer:
    """Fold the four experts, which version 1 kept apart and blended at each prediction."""
    parts, model = old.child("parts"), old.child("model")
    a, b, c, d = model.get("weights")
    names = d * parts.child("class_names").get("vectors").T * settings.get("class_names", True)
    weights = Weights(
        b * model.get("own_weight") + names,
        a * model.get("smoothed_weight") + names,
        c * model.get("ngrams_weight"),
        a * model.get("smoothed_bias") + b * model.get("own_bias") + c * model.get("ngrams_bias"),
    )
    view = TextViewer(
        Tokenizer.read(parts.child("tokenizer")),
        Ngrams.read(model),
        _neighbours(parts.child("graph"), parts.child("radii").get("radius")),
        LSA.read(parts.child("lsa")) if parts.has("lsa") else None,
        labelled_words_only=True,
    )
    return TextScorer(view, weights, None)


def _neighbours(graph: Bundle, radius: np.ndarray) -> Neighbours:
    import torch

    from gainer_cli.radius.smoothing import smooth
    from gainer_cli.sparse.backend import Backend
    from gainer_cli.sparse.graph import Graph

    features, centroids = graph.get("features"), graph.get("centroids")
    lists = (centroids, lists_of(features, centroids)) if len(centroids) else ()
    on = Graph(graph.get("adjacency"), Backend("torch"))
    smoothed = smooth(on, torch.from_numpy(features), torch.from_numpy(radius), "mean").numpy()
    count = graph.get("nearest").shape[1]
    index = Index(features, *lists)
    return Neighbours(index, graph.get("centre"), smoothed, radius, count, graph.get("texts"))
