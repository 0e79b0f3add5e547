"""Compares each radius rule with one radius for all, and prints the tables of docs/radius.md.

Every rule has six settings, and validation nodes choose one for each seed. That is 360 sets of
radii a data set, so the model is SGR in a form that fits at once: a ridge head on the mean of hops
0 to r(v), of at most 128 singular directions of the features. Name data sets to run only those.
"""

import argparse
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np
import torch
from scipy import sparse, stats
from sklearn.metrics import roc_auc_score
from sklearn.preprocessing import normalize
from sklearn.utils.extmath import randomized_svd

from gainer_cli.config.compose import compose
from gainer_cli.config.schema import RadiusConfig
from gainer_cli.config.workspace import Workspace
from gainer_cli.graphs.stored import Links
from gainer_cli.graphs.text_graph import TextGraph
from gainer_cli.pipeline import open_task
from gainer_cli.radius.distances import first_within, measure
from gainer_cli.radius.guided import GuidedRules
from gainer_cli.radius.stored import LabelledNodes
from gainer_cli.sparse.backend import Backend
from gainer_cli.sparse.graph import Graph

GRAPHS = (
    "cora citeseer pubmed cora-text citeseer-text texas cornell wisconsin chameleon_filtered "
    "squirrel_filtered actor minesweeper tolokers"
)
TEXTS = "twitter mr snippets tagmynews"
BY_AUC = ("minesweeper", "tolokers")
# Nothing here is random but the split, so these draw theirs anew for each seed.
REDRAWN = ("cora", "citeseer", "pubmed", *TEXTS.split())
SHOTS, VALIDATION_NODES, MOST_TEST_NODES, MOST_TEXTS = 20, 500, 3000, 5000

MAX_RADIUS, WIDTH, NEIGHBOURS = 10, 128, 10
HOPS = (0, 1, 2, 4, 6, 10)
TAUS = (0.025, 0.05, 0.075, 0.1, 0.15, 0.3)
PENALTIES = (0.01, 0.1, 0.3, 1.0, 3.0, 100.0)
RIDGES = (0.01, 0.1, 1.0)
RULES = ("stationary", "confident", "stable", "label", "gate")
DEGREES = ("lowest third", "middle third", "highest third")
GOAL, LEVEL = 0.5, 0.05


@dataclass(frozen=True)
class Outcome:
    """In percent. `by_degree` is accuracy even where `score` is ROC AUC."""

    score: float
    by_degree: np.ndarray


class Problem:
    def __init__(self, name, workspace):
        self.name, self.workspace = name, workspace
        task = self.task(0)
        self.labels = task.dataset.labels
        if task.config.task == "tag":
            self.x = task.radius_features()
            adjacency = Links.read(task.graph).adjacency
        else:
            distinct = {text: row for row, text in enumerate(task.texts())}
            rows = np.random.default_rng(0).permutation(list(distinct.values()))[:MOST_TEXTS]
            texts, self.labels = np.array(task.texts(), object)[rows].tolist(), self.labels[rows]
            linked = TextGraph.of(task.text.loaded_encoder.encode(texts), NEIGHBOURS)
            self.x, adjacency = linked.features, linked.adjacency
        self.graph = Graph(adjacency, Backend())
        self.distances, _ = measure(self.graph, self.x, "stationary", MAX_RADIUS)

    def task(self, seed):
        model = "sgr" if self.name in GRAPHS.split() else "encoder-logreg"
        settings = [f"dataset={self.name}", f"model={model}", f"seed={seed}"]
        return open_task(compose(settings, self.workspace), self.workspace)

    def split(self, seed):
        rng = np.random.default_rng(seed)
        if self.name in REDRAWN:
            order = rng.permutation(np.flatnonzero(self.labels >= 0))
            each = [order[self.labels[order] == c][:SHOTS] for c in range(self.labels.max() + 1)]
            train = np.concatenate(each)
            validation, test = np.split(order[~np.isin(order, train)], [VALIDATION_NODES])
        else:
            rows = self.task(seed).rows
            train, validation, test = rows.train, rows.validation, rng.permutation(rows.test)
        return train, validation, test[:MOST_TEST_NODES]

    @cached_property
    def means(self):
        """[r, nodes, features]: the mean of hops 0 to r."""
        x = normalize(self.x) if self.x.shape[1] > WIDTH else self.x
        if x.shape[1] > WIDTH:
            left, values, _ = randomized_svd(x, WIDTH, n_iter=4, random_state=0)
            x = left * values
        hops = [torch.from_numpy(x.toarray() if sparse.issparse(x) else x).float()]
        for _ in range(MAX_RADIUS):
            hops.append(self.graph.propagate(hops[-1]))
        counts = torch.arange(1, MAX_RADIUS + 2)[:, None, None]
        return torch.stack(hops).cumsum_(0).div_(counts).numpy()

    def candidates(self, train):
        guide = GuidedRules(
            self.graph, self.x, LabelledNodes(train, self.labels[train]), MAX_RADIUS
        )
        # The rules that never stop at 0 spend one of their settings on leaving the graph out.
        none = [np.zeros(self.graph.size, int)]
        return {
            "fixed": [np.full(self.graph.size, hops) for hops in HOPS],
            "stationary": none + [first_within(self.distances, tau) for tau in TAUS[:-1]],
            "confident": [guide.radii(RadiusConfig("confident"), tau) for tau in TAUS],
            "stable": none + [guide.radii(RadiusConfig("stable"), tau) for tau in TAUS[:-1]],
            "label": none + [guide.radii(RadiusConfig("label", hops), 0) for hops in HOPS[:-1]],
            "gate": [guide.radii(RadiusConfig("gate", penalty=each), 0) for each in PENALTIES],
        }

    def heads(self, radius, train):
        """For each strength of ridge, the function from nodes to their scores."""
        x = self.means[radius[train], train].astype(float)
        y = np.eye(self.labels.max() + 1)[self.labels[train]]
        centre, prior = x.mean(axis=0), y.mean(axis=0)
        gram, moments = (x - centre).T @ (x - centre), (x - centre).T @ y
        for ridge in RIDGES:
            w = np.linalg.solve(gram + ridge * gram.diagonal().mean() * np.eye(len(gram)), moments)
            yield lambda nodes, w=w: self.means[radius[nodes], nodes] @ w + prior - centre @ w

    def score(self, head, nodes):
        if self.name in BY_AUC:
            return 100 * roc_auc_score(self.labels[nodes], head(nodes)[:, 1])
        return 100 * np.mean(head(nodes).argmax(1) == self.labels[nodes])

    def outcomes(self, seed):
        train, validation, test = self.split(seed)
        thirds = np.array_split(np.argsort(self.graph.degree.numpy()[test], kind="stable"), 3)
        for rule, radii in self.candidates(train).items():
            heads = [head for radius in radii for head in self.heads(radius, train)]
            best = max(heads, key=lambda head: self.score(head, validation))
            right = 100 * (best(test).argmax(1) == self.labels[test])
            yield rule, Outcome(self.score(best, test), np.array([right[t].mean() for t in thirds]))


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def header(*names):
    print()
    row(*names)
    row(*["---"] * len(names))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("datasets", nargs="*", default=f"{GRAPHS} {TEXTS}".split())
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--outputs", type=Path, default=Path("outputs"))
    arguments = parser.parse_args()
    gains, verdicts, by_degree = defaultdict(list), defaultdict(list), defaultdict(list)
    header("Data set", "One radius", *(f"`{rule}`" for rule in RULES))
    for name in arguments.datasets:
        problem = Problem(name, Workspace(arguments.outputs))
        seeds = [dict(problem.outcomes(seed)) for seed in range(arguments.seeds)]
        cells = [f"`{name}`", f"{np.mean([seed['fixed'].score for seed in seeds]):.1f}"]
        for rule in RULES:
            gain = np.array([seed[rule].score - seed["fixed"].score for seed in seeds])
            clear = np.ptp(gain) > 0 and stats.ttest_1samp(gain, 0).pvalue < LEVEL
            cell = f"{gain.mean():+.1f} ± {stats.sem(gain):.1f}"
            cells.append(f"**{cell}**" if clear else cell)
            gains[rule].append(gain.mean())
            verdicts[rule].append((clear and gain.mean() >= GOAL, clear and gain.mean() < 0))
            if name not in BY_AUC:
                by_degree[rule] += [s[rule].by_degree - s["fixed"].by_degree for s in seeds]
        row(*cells)

    header("Rule", "Mean gain", "Clear gains", "Clear losses", *DEGREES)
    for rule in RULES:
        thirds = np.reshape(by_degree[rule], (-1, len(DEGREES)))
        cells = [
            f"{m:+.1f} ± {e:.1f}" for m, e in zip(thirds.mean(0), stats.sem(thirds), strict=True)
        ]
        counts = map(str, np.sum(verdicts[rule], axis=0))
        row(f"`{rule}`", f"{np.mean(gains[rule]):+.2f}", *counts, *cells)


if __name__ == "__main__":
    main()
