"""Coherence assessment on the document-subgraph graph (GAINER §5.3 and Appendix C).

All folds share the pattern counts and the encodings. Each has its own graph.
"""

from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np
from scipy import sparse

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.config.schema import CoherenceConfig, RunConfig
from gainer_cli.errors import InputError
from gainer_cli.graphs.adjacency import size_of
from gainer_cli.graphs.sentence_graph import sentence_graph
from gainer_cli.graphs.stored import GraphRows, PatternCounts
from gainer_cli.graphs.subgraph_graph import SubgraphGraph
from gainer_cli.graphs.subgraphs import count_patterns
from gainer_cli.models.base import Items
from gainer_cli.models.sentence_items import Documents
from gainer_cli.progress import track, warn
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.tasks.builder import Artifacts
from gainer_cli.tasks.task import Task
from gainer_cli.text.encodings import Encodings
from gainer_cli.text.nouns import content_words, spacy_revision, tagged_nouns
from gainer_cli.text.sentence_lists import Sentences

if TYPE_CHECKING:
    from gainer_cli.models.parts import Parts

HASHED_SIZE = 256
MOSTLY_TOO_SHORT = 0.5


def pattern_counter(config: CoherenceConfig) -> Callable[[Iterable[str]], sparse.csr_array]:
    """The function from texts to their [documents, patterns] counts."""
    if config.window < config.k:
        raise InputError(
            f"coherence.window={config.window} cannot hold a subgraph of coherence.k={config.k} "
            "sentences. Raise the window, or lower k."
        )
    if config.nouns == "spacy":
        find_nouns = tagged_nouns(config.spacy_model, config.min_tokens)
    else:
        find_nouns = content_words(config.min_tokens)

    def count(texts: Iterable[str]) -> sparse.csr_array:
        reach = config.window - 1
        graphs = (sentence_graph(nouns, reach, config.similarity) for nouns in find_nouns(texts))
        return count_patterns(graphs, config.k, config.window, config.merge_isomorphic)

    return count


def hashed_words(texts: list[str]) -> np.ndarray:
    from sklearn.feature_extraction.text import HashingVectorizer

    hasher = HashingVectorizer(analyzer=Tokenizer("unicode"), n_features=HASHED_SIZE)
    return np.asarray(hasher.transform(texts or [""]).astype(np.float32).toarray()[: len(texts)])


def constant(texts: list[str]) -> np.ndarray:
    return np.ones((len(texts), 1), np.float32)


WITHOUT_ENCODER = {"hashed-words": hashed_words, "constant": constant}


def document_features(config: RunConfig) -> str:
    """The encoder's name, or a key of WITHOUT_ENCODER."""
    if config.coherence.features == "constant":
        return "constant"
    return config.encoder.name or "hashed-words"


class CoherenceTask(Task):
    def item_parts(self) -> Artifacts:
        patterns = {"patterns": self.patterns} if _reads_patterns(self.config) else {}
        sentences = {"sentences": self.sentences} if self.needs.sentences else {}
        return super().item_parts() | patterns | sentences

    @cached_property
    def all_items(self) -> Items:
        items = super().all_items
        if _reads_patterns(self.config):
            items = replace(items, patterns=PatternCounts.read(self.patterns).patterns)
        if not self.needs.sentences:
            return items
        return Documents.of(items, Sentences.read(self.sentences))

    def graph_parts(self) -> Artifacts:
        return {"graph": self._graph} if _has_graph(self.config) else {}

    def radius_features(self) -> np.ndarray:
        return SubgraphGraph.open(self.graph).features

    def text_tools(self) -> Artifacts:
        return (
            {}
            if document_features(self.config) in WITHOUT_ENCODER
            else {"encoder": self.text.encoder}
        )

    def facts(self) -> Summary:
        return {"document_features": document_features(self.config)}

    def further_scores(self, rows: np.ndarray, probabilities: np.ndarray) -> dict[str, float]:
        from gainer_cli.training.ranking import pair_ranking, rank_correlation

        labels, groups = self.dataset.labels[rows], self.dataset.groups
        scores = {"spearman": rank_correlation(labels, probabilities, self.dataset.classes)}
        if groups is not None:
            scores["pair_ranking"] = pair_ranking(labels, probabilities, groups[rows])
        return {name: score for name, score in scores.items() if score is not None}

    @classmethod
    def new_items(cls, config: RunConfig, tools: "Parts") -> Callable[[list[str]], Items]:
        encode = WITHOUT_ENCODER.get(document_features(config))
        encode = encode or tools.encoder(config.device).encode
        count = pattern_counter(config.coherence) if _reads_patterns(config) else None
        needs = config.model.needs

        def to_items(texts: list[str]) -> Items:
            items = Items(
                np.full(len(texts), -1),
                texts,
                encodings=encode(texts) if needs.encodings else None,
                patterns=count(texts) if count else None,
            )
            return Documents.of(items, Sentences.of(texts, encode)) if needs.sentences else items

        return to_items

    @cached_property
    def sentences(self) -> Artifact:
        kind = document_features(self.config)

        def build(draft: Draft) -> Summary:
            encode = WITHOUT_ENCODER.get(kind) or self.text.loaded_encoder.encode
            sentences = Sentences.of(self.texts(), encode)
            sentences.write(draft)
            return {"mean_sentences": float(sentences.lengths.mean())}

        inputs = {"dataset": self.stored.dataset} | self.text_tools()
        return self.artifact("preprocess", self.named("sentences"), build, {"kind": kind}, inputs)

    @cached_property
    def encodings(self) -> Artifact:
        kind = document_features(self.config)
        if kind not in WITHOUT_ENCODER:
            return self.text.encoded()

        def build(draft: Draft) -> None:
            Encodings(WITHOUT_ENCODER[kind](self.texts())).write(draft)

        inputs = {"dataset": self.stored.dataset}
        return self.artifact("preprocess", self.named(kind), build, {"kind": kind}, inputs)

    @cached_property
    def patterns(self) -> Artifact:
        config = self.config.coherence

        def build(draft: Draft) -> Summary:
            counts = pattern_counter(config)(track(self.texts(), "Counting subgraphs"))
            PatternCounts(counts).write(draft)
            too_short = counts[:, [-1]].nnz
            if too_short > MOSTLY_TOO_SHORT * counts.shape[0]:
                warn(
                    f"{too_short:,} of {counts.shape[0]:,} documents have under {config.k} "
                    f"sentences of {config.min_tokens} tokens, and so no subgraph. Lower "
                    "coherence.k or coherence.min_tokens, or use task=stc for short texts."
                )
            return {"patterns": len(np.unique(counts.indices)), "too_short": too_short}

        read = ("nouns", "min_tokens", "k", "window", "merge_isomorphic")
        settings = {key: getattr(config, key) for key in read}
        if config.nouns == "spacy":
            model = [config.spacy_model, spacy_revision(config.spacy_model)]
            settings |= {"spacy_model": model, "similarity": config.similarity}
        inputs = {"dataset": self.stored.dataset}
        return self.artifact("preprocess", self.named("patterns"), build, settings, inputs)

    @cached_property
    def _graph(self) -> Artifact:
        config = self.config.coherence
        # With equal documents and zero patterns, no feature would tell one pattern from another.
        one_hot = config.one_hot_patterns or config.features == "constant"

        def build(draft: Draft) -> Summary:
            rows = self.rows.train
            counts = PatternCounts.read(self.patterns).patterns
            encodings = Encodings.read(self.encodings).encodings
            graph = SubgraphGraph.of(counts[rows], encodings[rows], config.pattern_edges, one_hot)
            graph.write(draft)
            GraphRows(rows).write(draft)
            return size_of(graph.adjacency) | {"patterns": len(graph.patterns)}

        settings = {"pattern_edges": config.pattern_edges, "one_hot": one_hot}
        inputs = {
            "patterns": self.patterns,
            "encodings": self.encodings,
            "split": self.stored.split,
        }
        return self.artifact("build-graph", self.named("subgraph-graph"), build, settings, inputs)


def _reads_patterns(config: RunConfig) -> bool:
    return _has_graph(config) or config.model.needs.sentences


def _has_graph(config: RunConfig) -> bool:
    return config.model.graph == "subgraph"
