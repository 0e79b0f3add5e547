from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import sparse

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.models import registry
from gainer_cli.models.base import Setup
from gainer_cli.models.parts import Parts
from gainer_cli.pipeline import open_task
from gainer_cli.stages.train import model_parts, train

GRAPH_MODELS = ["structsim", "structsim-sgc", "sgr", "ngr"]
ODD_TEXTS = [
    "",
    " \n",
    "The one sentence of this document is about a garden.",
    "It is what it is, and so it was. " * 6,
    "word " * 5000,
    "The garden has a wall and a gate. " * 1000,
]


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    """trained(overrides, inference) gives the task and its model, as loaded from the run."""
    folder = tmp_path_factory.mktemp("coherence")
    workspace = Workspace(folder / "outputs", folder / "data", mirror=None)

    def trained(overrides, inference="attach"):
        words = ["task=coherence", "train.epochs=5", f"inference={inference}", *overrides.split()]
        task = open_task(compose(words, workspace), workspace)
        model = registry.create(Setup(task.config, 2, Parts(model_parts(task))))
        model.load(train(task).child("model"))
        return task, model

    return trained


def joined_densely(model, items, place, inference):
    """A + I and X with one more document, as the last node."""
    corpus, size = model.corpus, model.graph.size
    counts = items.patterns.toarray()[place]
    a = np.eye(size + 1)
    a[:size, :size] += corpus.adjacency.toarray()
    a[-1, -1 - len(corpus.patterns) : -1] = counts[corpus.patterns] / counts.sum() * corpus.idf
    if inference == "exact":
        a[:, -1] = a[-1]
    x = np.vstack([corpus.features, np.zeros(corpus.features.shape[1])])
    x[-1, : items.encodings.shape[1]] = items.encodings[place]
    return a, x


def dense_output(name, weights, a, x, radius):
    scale = a.sum(axis=1) ** -0.5
    a = scale[:, None] * a * scale
    if name == "structsim":
        return a @ np.maximum(a @ x @ weights["layers.0.weight"], 0) @ weights["layers.3.weight"]
    if name == "structsim-sgc":
        states = a @ a @ x
    else:
        states = np.mean([np.linalg.matrix_power(a, hop) @ x for hop in range(radius + 1)], axis=0)
    return states @ weights["head.1.weight"] + weights["head.1.bias"]


@pytest.mark.parametrize("inference", ["attach", "exact"])
@pytest.mark.parametrize("name", ["structsim", "structsim-sgc", "sgr"])
def test_a_new_document_scores_as_in_a_dense_graph_with_it_alone(trained, name, inference):
    linear = " hidden=0 readout=mean" if name == "sgr" else ""
    task, model = trained(f"model={name}{linear}", inference)
    items = task.all_items.take(task.rows.test[:3])
    weights = {key: value.numpy() for key, value in model.network.state_dict().items()}
    scores, radii = model.predict(items), model.radii(items)
    for place in range(len(items)):
        a, x = joined_densely(model, items, place, inference)
        expected = dense_output(name, weights, a, x, None if radii is None else radii[place])[-1]
        np.testing.assert_allclose(scores[place], expected, rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("inference", ["attach", "exact"])
def test_each_new_document_gets_its_own_radius(trained, inference):
    task, model = trained("model=sgr", inference)
    items, fixed = task.all_items.take(task.rows.test[:10]), model.node_radii.basis
    expected = []
    for place in range(len(items)):
        a, x = joined_densely(model, items, place, inference)
        x /= np.linalg.norm(x, axis=1, keepdims=True)
        for hop in range(1, task.config.max_radius + 1):  # noqa: B007
            x = a @ x / a.sum(axis=1, keepdims=True)
            if np.linalg.norm(x[-1] - fixed.limit) * fixed.scale <= task.config.tau:
                break
        expected.append(hop)
    assert model.radii(items).tolist() == expected
    assert len(set(expected)) > 1


@pytest.mark.parametrize("engine", ["torch", "dgl"])
def test_attached_documents_affect_neither_each_other_nor_the_training_nodes(trained, engine):
    if engine == "dgl":
        pytest.importorskip("dgl")
    task, model = trained(f"model=ngr engine={engine}")
    items = task.all_items.take(task.rows.test[:4])
    alone = [model.predict(items.take(np.array([place]))) for place in range(4)]
    np.testing.assert_allclose(model.predict(items), np.vstack(alone), atol=1e-5)
    with_new = model.network(model.collate(items).nodes)[: model.graph.size]
    torch.testing.assert_close(with_new, model.network(model.nodes))


def test_a_batch_of_training_documents_reads_their_own_nodes(trained):
    task, model = trained("model=structsim")
    items = task.all_items.take(task.rows.train[[9, 2, 40]])
    nodes = model.collate_training(items).rows.numpy()
    np.testing.assert_array_equal(model.corpus.features[nodes, :256], items.encodings)


@pytest.mark.parametrize("inference", ["attach", "exact"])
@pytest.mark.parametrize("name", ["encoder-dnn", *GRAPH_MODELS])
def test_odd_documents_get_finite_scores(trained, name, inference):
    task, model = trained(f"model={name}", inference)
    make_items = task.new_items(task.config, model.setup.parts)
    scores = model.predict(make_items(ODD_TEXTS))
    assert scores.shape == (len(ODD_TEXTS), 2)
    assert np.isfinite(scores).all()
    assert model.predict(make_items([])).shape == (0, 2)


@pytest.mark.parametrize("name", GRAPH_MODELS)
def test_a_pattern_unseen_in_training_gives_finite_scores(trained, name):
    task, model = trained(f"model={name}")
    unseen = np.ones((1, 65), np.float32)
    unseen[0, model.corpus.patterns] = 0
    assert unseen.any()
    items = replace(task.all_items.take(task.rows.test[:1]), patterns=sparse.csr_array(unseen))
    assert np.isfinite(model.predict(items)).all()
