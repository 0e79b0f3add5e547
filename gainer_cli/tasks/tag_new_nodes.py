"""Adds nodes to a saved model's graph, and describes them as its own nodes were described."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy import sparse

from gainer_cli.config.schema import RunConfig
from gainer_cli.datasets.tables.edges import Edges
from gainer_cli.errors import InputError
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.tasks.tag_features import Standardiser, Structure, WordWeights, scaled_words
from gainer_cli.tasks.tag_links import Linking
from gainer_cli.tasks.tag_sources import PREFIX
from gainer_cli.text.encoder import Encoder


def extend(
    config: RunConfig,
    parts: Mapping[str, Bundle],
    folder: Path,
    count: int,
    texts: list[str] | None,
    numbers: np.ndarray | None,
    edges: Edges,
) -> dict[str, Bundle]:
    """`parts` for the old nodes followed by `count` new ones, in the same order.

    `edges` are among the old and new rows. The old nodes keep their features, while every
    radius is measured again, because a new edge changes what its ends reach.
    """
    old = parts["graph"].get("adjacency")
    known, size = old.shape[0], old.shape[0] + count
    old.resize((size, size))
    adjacency = old.maximum(Linking.read(parts["graph"])(edges, size))
    graph = Bundle(folder / "graph")
    graph.put("adjacency", adjacency)
    changed = {"graph": graph}

    names = [name for name in parts if name.startswith(PREFIX)]
    for name in names if count else ():
        new = _describe(config, parts, name, texts, numbers, adjacency[known:])
        stack = np.vstack if isinstance(new, np.ndarray) else sparse.vstack
        changed[name] = Bundle(folder / name)
        changed[name].put("features", stack([parts[name].get("features"), new]))
    extended = dict(parts) | changed
    if "radii" in parts:
        features = extended[names[0]].get("features")
        extended["radii"] = _radii(config, parts["radii"], folder / "radii", adjacency, features)
    return extended


def _describe(
    config: RunConfig,
    parts: Mapping[str, Bundle],
    name: str,
    texts: list[str] | None,
    numbers: np.ndarray | None,
    links: sparse.csr_array,
) -> np.ndarray | sparse.csr_array:
    source, part = name.removeprefix(PREFIX), parts[name]
    if source == "structure":
        return part.get_fields(Structure)(links)
    if source == "numbers":
        if numbers is None:
            raise InputError("This model reads numeric features. Give them for the new nodes too.")
        return part.get_fields(Standardiser)(numbers)
    from_words = source == "bow" and "words" in part.names()
    if not from_words and (source != "text" or config.features.published_embeddings):
        raise InputError(
            f"The features '{source}' came with the data set, so new nodes cannot be given them. "
            "Train on your own table of nodes instead."
        )
    if texts is None:
        raise InputError("This model reads the nodes' texts. Give them for the new nodes too.")
    if from_words:
        tokenize = parts["tokenizer"].get_fields(Tokenizer)
        weigh = part.get_fields(WordWeights)
        return scaled_words(weigh(Tokens.of(map(tokenize, texts))), config.features)
    encoder = part if config.features.finetune else parts["encoder"]
    return Encoder.read(encoder, config.device).encode(texts)


def _radii(
    config: RunConfig,
    part: Bundle,
    folder: Path,
    adjacency: sparse.csr_array,
    features: np.ndarray | sparse.csr_array,
) -> Bundle:
    from gainer_cli.radius.rules import Radii
    from gainer_cli.sparse.backend import Backend
    from gainer_cli.sparse.graph import Graph

    radii, bundle = Radii.read(part, config), Bundle(folder)
    graph = Graph(adjacency, Backend(config.engine, config.device))
    bundle.put("radius", radii.on(graph, features))
    if radii.basis:
        bundle.put_fields(radii.basis)
    return bundle
