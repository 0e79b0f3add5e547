"""Adds nodes to a saved model's graph, and describes them as its own nodes were described."""

import numpy as np
from scipy import sparse

from gainer_cli.config.schema import RunConfig
from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import Edges
from gainer_cli.graphs.stored import Links, NodeFeatures
from gainer_cli.models.parts import FEATURES, Parts
from gainer_cli.radius.stored import Radii
from gainer_cli.runtime.bundle import HeldBundle
from gainer_cli.runtime.record import Record
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.tasks.tag_features import Standardiser, Structure, WordWeights, scaled_words
from gainer_cli.tasks.tag_links import EdgeReading
from gainer_cli.text.encoder import Encoder


def with_new_nodes(
    config: RunConfig,
    parts: Parts,
    count: int,
    texts: list[str] | None,
    numbers: np.ndarray | sparse.csr_array | None,
    edges: Edges,
) -> Parts:
    """`parts` for the old nodes followed by `count` new ones, in the same order.

    `edges` are among the old and new rows. The old nodes keep their features, while every
    radius is measured again, because a new edge changes what its ends reach.
    """
    old = parts.adjacency()
    known, size = old.shape[0], old.shape[0] + count
    old.resize((size, size))
    adjacency = old.maximum(parts.graph(EdgeReading)(edges, size))
    extended = Parts(parts)

    def put(name: str, record: Record) -> None:
        extended[name] = HeldBundle({})
        record.write(extended[name])

    put("graph", Links(adjacency))
    sources = parts.feature_sources()
    for source in sources if count else ():
        new = _describe(config, parts, source, texts, numbers, adjacency[known:])
        stack = np.vstack if isinstance(new, np.ndarray) else sparse.vstack
        stacked = stack([NodeFeatures.read(sources[source]).features, new])
        put(FEATURES + source, NodeFeatures(stacked))
    if radii := parts.radii():
        first = NodeFeatures.read(extended[FEATURES + next(iter(sources))])
        put("radii", _measured_again(config, radii, adjacency, first))
    return extended


def _describe(
    config: RunConfig,
    parts: Parts,
    source: str,
    texts: list[str] | None,
    numbers: np.ndarray | sparse.csr_array | None,
    links: sparse.csr_array,
) -> np.ndarray | sparse.csr_array:
    part = parts.feature_sources()[source]
    if source == "structure":
        return Structure.read(part)(links)
    from_words = source == "bow" and part.has("idf.npy")
    if source == "numbers" or (source == "bow" and not from_words):
        width = NodeFeatures.read(part).features.shape[1]
        if numbers is None or numbers.shape[1] != width:
            raise InputError(
                f"This model reads {width:,} number(s) for each node. Give them for the new "
                "nodes too."
            )
        if source == "numbers":
            return Standardiser.read(part)(
                numbers if isinstance(numbers, np.ndarray) else numbers.toarray()
            )
        if numbers.min() < 0:
            raise InputError("This model reads counts. Give the new nodes no negative numbers.")
        return scaled_words(sparse.csr_array(numbers, dtype=np.float32), config.features)
    if not from_words and (source != "text" or config.features.published_embeddings):
        raise InputError(
            f"The features '{source}' came with the data set, so new nodes cannot be given them. "
            "Train on your own table of nodes instead."
        )
    if texts is None:
        raise InputError("This model reads the nodes' texts. Give them for the new nodes too.")
    if from_words:
        tokenize = parts.tokenizer()
        weigh = WordWeights.read(part)
        return scaled_words(weigh(Tokens.of(map(tokenize, texts))), config.features)
    encoder = part if config.features.finetune else parts["encoder"]
    return Encoder.read(encoder, config.device).encode(texts)


def _measured_again(
    config: RunConfig, radii: Radii, adjacency: sparse.csr_array, x: NodeFeatures
) -> Radii:
    from gainer_cli.radius.rules import radii_on
    from gainer_cli.sparse.backend import Backend
    from gainer_cli.sparse.graph import Graph

    graph = Graph(adjacency, Backend(config.engine, config.device))
    return Radii(radii_on(graph, x.features, radii, config), radii.basis)
