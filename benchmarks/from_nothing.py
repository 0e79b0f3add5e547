"""`discover` and `label`. BERTopic is compared if it is installed.

python benchmarks/from_nothing.py [classes] [teacher] [cora]
"""

import sys
from dataclasses import replace
from importlib.util import find_spec

import numpy as np
from harness import at_least, at_most
from own_files import config_of, dataset_of, parts_of, predicted, vectors_of
from scipy.optimize import linear_sum_assignment
from sklearn.cluster import KMeans
from sklearn.metrics.cluster import contingency_matrix

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.dataset import UNLABELLED, Dataset
from gainer_cli.fitting.config import FitConfig
from gainer_cli.fitting.discovering import discover
from gainer_cli.fitting.fit import fit
from gainer_cli.fitting.labelling import label
from gainer_cli.models.parts import Parts
from gainer_cli.models.plus.graph_of_texts import GraphOfTexts
from gainer_cli.pipeline import open_task
from gainer_cli.progress import collecting
from gainer_cli.stages.train import loaded_model, model_parts, train

FLOORS = {"banking77": 66, "tagmynews": 64, "clinc150": 0, "hwu64": 0, "snippets": 0}
SEEDS = 3


def matched(labels, clusters):
    counts = contingency_matrix(labels, clusters)
    return 100 * counts[linear_sum_assignment(-counts)].sum() / len(labels)


def bertopic(texts, vectors, count):
    """Its k-means variant, which takes the true number and leaves no text out."""
    from bertopic import BERTopic

    clusters = KMeans(count, n_init=10, random_state=0)
    return BERTopic(hdbscan_model=clusters).fit_transform(texts, vectors)[0]


def classes():
    """On the published test texts, which played no part in choosing the settings."""
    for name, floor in FLOORS.items():
        rows, config = parts_of(name)[1], config_of()
        count = len(set(rows.labels))
        dataset = Dataset(np.full(len(rows.texts), UNLABELLED), [], rows.texts)
        with config.task_on(dataset) as task:
            vectors = GraphOfTexts(Parts(model_parts(task))).own
        peers = {"k-means": KMeans(count, n_init=10, random_state=0).fit_predict(vectors)}
        peers |= {"BERTopic": bertopic(rows.texts, vectors, count)} if find_spec("bertopic") else {}
        theirs = {peer: round(matched(rows.labels, each), 1) for peer, each in peers.items()}
        ours = matched(rows.labels, discover(dataset, config, count).of_rows)
        beside = ", ".join(f"{peer} {score}" for peer, score in theirs.items())
        at_least(f"{name}, beside {beside}", ours, max(floor, *theirs.values()), "%")
        found = len(discover(dataset, config, None).classes)
        at_most(f"  it finds {found} of {count} classes", max(found / count, count / found), 2)


def taught(dataset, config, count, answers):
    """Return the data set with the labels that `label` gets from these answers."""
    asked = label(dataset, config, count, answers)
    labels, picked = dataset.labels.copy(), np.zeros(len(dataset.labels), bool)
    labels[asked.rows] = [dataset.classes.index(n) if n else UNLABELLED for n in asked.labels]
    picked[asked.rows] = [each != "random" for each in asked.picks]
    has = labels != UNLABELLED
    return replace(dataset, labels=labels, taught=has, picked=picked & has)


def teacher():
    """It is right 4 times in 5, and otherwise names one of the three most similar classes."""
    (rows, test), known = parts_of("banking77"), vectors_of("banking77")
    vectors, names = np.stack([known[text] for text in rows.texts]), np.unique(rows.labels)
    means = np.stack([vectors[rows.labels == n].mean(axis=0, dtype=np.float32) for n in names])
    similar = np.argsort(np.linalg.norm(means[:, None] - means, axis=2))[:, 1:4]
    full, scores = dataset_of(rows), []
    for seed in range(SEEDS):
        rng, true = np.random.default_rng(seed), np.searchsorted(names, rows.labels)
        wrong = similar[true, rng.integers(3, size=len(true))]
        said = names[np.where(rng.random(len(true)) < 0.8, true, wrong)]

        def answers(asked, offers, said=said):
            return [said[r] if said[r] in o else "" for r, o in zip(asked, offers, strict=True)]

        unlabelled, config = (
            replace(full, labels=np.full(len(true), UNLABELLED)),
            config_of(f"seed={seed}"),
        )
        with collecting(shown=False):
            dataset = taught(unlabelled, config, 770, answers)
            model = fit(dataset, config_of(f"seed={seed}", "split=all")).model
        scores.append(100 * np.mean(predicted(model.predictor, test.texts) == test.labels))
    at_least(f"BANKING77, 770 answers, {np.round(scores, 1)}", np.mean(scores), 79, "%")


def cora():
    """Replays the first class of each answer that TAPE recorded, and scores the other nodes.

    Every third node is left out, as the model's settings were chosen on those.
    """
    full, scores = open_task(compose(["dataset=cora-tape"]), Workspace()).stored.open(), []
    said = [full.classes[c] for c in full.predictions[:, 0]]
    nothing, texts = np.full(len(said), UNLABELLED), ["a paper"] * len(said)
    graph = Dataset(
        nothing, full.classes, texts, ids=full.ids, edges=full.edges, features=full.features
    )
    for seed in range(SEEDS):
        config = FitConfig.of([f"seed={seed}"], Workspace(), "graph", quiet=True)
        with collecting(shown=False):
            dataset = taught(graph, config, 350, lambda rows, _: [said[row] for row in rows])
            config = config.suited_to(dataset)
            assessment = fit(dataset, config).assessment
        with config.task_on(dataset) as task:
            model, rest = loaded_model(task, train(task, assessment.choices)), task.rows.unlabelled
            rest = rest[rest % 3 > 0]
            given = model.predict(task.all_items.take(rest)).argmax(axis=1)
        scores.append(100 * np.mean(given == full.labels[rest]))
    at_least(f"Cora, 350 answers, {np.round(scores, 1)}", np.mean(scores), 72, "%")


if __name__ == "__main__":
    for part in sys.argv[1:] or ("classes", "teacher", "cora"):
        globals()[part]()
