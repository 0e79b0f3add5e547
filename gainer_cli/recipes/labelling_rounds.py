"""Chooses the rows to label next, for `gainer suggest` and for simulated rounds of labelling."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from scipy import sparse

from gainer_cli.artifacts.store import Artifact, Draft, Summary
from gainer_cli.datasets.dataset import Pick
from gainer_cli.datasets.splits import groups_of
from gainer_cli.errors import InputError
from gainer_cli.graphs.stored import Links
from gainer_cli.graphs.walk import walk_matrix
from gainer_cli.models.parts import Parts
from gainer_cli.recipes.picking import least_sure, typical
from gainer_cli.runtime.products import unit_rows
from gainer_cli.stages.train import loaded_model, model_parts, predictor_of, train
from gainer_cli.tasks.task import Task

# `fit` can judge a model only on the random rows. With a quarter, 80 labels give the 20 that
# `--reject` needs, and three quarters of the work still go to the rows that teach most.
RANDOM_SHARE = 0.25
NODE_DIMENSIONS = 128


@dataclass(frozen=True)
class Suggestions:
    """Rows of the data set, the model's class or tags for each, and how each was picked."""

    rows: np.ndarray
    guesses: list[Any]
    picks: list[Pick]
    probabilities: np.ndarray | None = None


@dataclass(frozen=True)
class Pool:
    """The rows of the data set that are nodes of the graph, and what picking needs of each."""

    rows: np.ndarray
    texts: list[str]
    walk: sparse.csr_array
    vectors: np.ndarray


def suggestions(
    task: Task, count: int, guessing: bool, random_share: float, asked: Sequence[int] = ()
) -> Suggestions:
    """Pick rows that copy neither each other nor a labelled or `asked` row.

    `guessing` trains a model.
    """
    pool = _pool_of_nodes(task) if task.config.task == "tag" else _pool_of_texts(task)
    seed = task.config.seed
    of_rows = groups_of(task.dataset)
    groups = of_rows[pool.rows]
    labelled = np.isin(pool.rows, task.rows.train)
    has_words = np.array([bool(text.strip()) for text in pool.texts])
    free = np.flatnonzero(has_words & ~np.isin(groups, of_rows[[*task.rows.train, *asked]]))
    candidates = np.sort(free[np.unique(groups[free], return_index=True)[1]])

    # The random rows are drawn first, so that they include their share of the hard ones.
    rng = np.random.default_rng([seed, len(task.rows.train)])
    drawn = rng.permutation(candidates)[: round(random_share * count)]
    candidates, count, pick = np.setdiff1d(candidates, drawn), count - len(drawn), Pick.typical
    guesses: list[Any] = [""] * len(pool.rows)
    probabilities = None
    if guessing:
        model = loaded_model(task, train(task))
        answers = predictor_of(task, model).answer(task.all_items.take(pool.rows))
        guesses = answers.columns(task.dataset.classes)["predicted"]
        probabilities = answers.probabilities
        if labelled.sum() >= answers.probabilities.shape[1]:
            candidates = least_sure(answers.margins(), pool.walk, candidates, count)
            pick = Pick.unsure
    chosen = typical(pool.vectors, candidates, count, seed) if count else drawn[:0]
    # Spread among the others, so that a sheet that is only half filled in has both kinds.
    places = [np.linspace(0, 1, len(each) + 2)[1:-1] for each in (chosen, drawn)]
    order = np.argsort(np.concatenate(places), kind="stable")
    nodes, picks = (
        np.append(chosen, drawn)[order],
        [pick] * len(chosen) + [Pick.random] * len(drawn),
    )
    return Suggestions(
        pool.rows[nodes],
        [guesses[n] for n in nodes],
        [picks[i] for i in order],
        None if probabilities is None else probabilities[nodes],
    )


def _pool_of_texts(task: Task) -> Pool:
    from gainer_cli.models.plus.graph_of_texts import GraphOfTexts

    if task.config.model.graph != "text":
        raise InputError("Rows are suggested from the graph of texts. Use model=gainer-plus.")
    graph = GraphOfTexts(Parts(model_parts(task)))
    return Pool(graph.rows, graph.texts, graph.walk, unit_rows(graph.own + graph.smoothed))


def _pool_of_nodes(task: Task) -> Pool:
    """A node's vector is its features' leading components, smoothed over two hops."""
    from sklearn.utils.extmath import randomized_svd

    x, seed = task.radius_features(), task.config.seed
    left, sizes, _ = randomized_svd(x, min(NODE_DIMENSIONS, *x.shape), random_state=seed)
    walk = walk_matrix(Links.read(task.graph).adjacency)
    own = unit_rows((left * sizes).astype(np.float32))
    vectors = unit_rows(walk @ (walk @ (own - own.mean(axis=0))))
    return Pool(np.arange(len(own)), task.texts(), walk, vectors)


def labelled_in_rounds(with_split: Callable[[Artifact | None], Task]) -> Artifact:
    """Return the split after `split.shots` labels a class were given in suggested rounds.

    The data set has its own test rows, so no random rows are mixed in.
    """
    task = with_split(None)
    config, classes, split = task.config.split, task.stored.classes, task.stored.split
    for done in range(0, config.shots, config.round_shots):
        count = min(config.round_shots, config.shots - done) * classes
        split = _next_round(with_split(split), count)
    return split


def _next_round(task: Task, count: int) -> Artifact:
    guessing = task.stored.has_training_rows

    def build(draft: Draft) -> Summary:
        rows, new = task.rows, suggestions(task, count, guessing, random_share=0).rows
        train, unlabelled = np.union1d(rows.train, new), np.setdiff1d(rows.unlabelled, new)
        split = replace(rows, train=train, unlabelled=unlabelled)
        split.write(draft)
        return split.sizes()

    inputs = (
        model_parts(task)
        | {"split": task.stored.split}
        | ({"run": train(task)} if guessing else {})
    )
    settings = {"count": count, "seed": task.config.seed}
    return task.artifact("preprocess", task.named("suggested-split"), build, settings, inputs)
