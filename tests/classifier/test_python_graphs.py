"""`GainerNodeClassifier`, and the forms in which Python holds a graph."""

import json
import pickle
from types import SimpleNamespace

import numpy as np
import pandas as pd
import pytest
import torch
from scipy import sparse

from gainer_cli import GainerNodeClassifier
from gainer_cli.datasets.graph_objects import GivenGraph

QUICK = {"model": "gcn", "overrides": ["train.epochs=30", "train.lr=0.05", "split=all"]}
# Two rings, of the even and of the odd nodes, and node 40 alone.
PAIRS = np.array([(n, (n + step) % 40) for n in range(40) for step in (2, 4)])
SIDES = np.arange(41) % 2
LABELS = [None if n < 2 else int(side) for n, side in enumerate(SIDES)]
WORDS = [["sweet ripe fruit", "fast loud engine"][side] for side in SIDES]
WEIGHTS = np.arange(1.0, len(PAIRS) + 1)


def as_pyg(**held):
    """Like a tensor, PyG's `Data` has `detach`."""
    return SimpleNamespace(edge_index=torch.tensor(PAIRS.T), num_nodes=41, detach=object, **held)


def as_dgl(edata, **ndata):
    ends = tuple(torch.tensor(PAIRS.T))
    return SimpleNamespace(ndata=ndata, edata=edata, edges=lambda: ends, num_nodes=lambda: 41)


@pytest.mark.parametrize(
    ("graph", "weights"),
    [
        (list(map(tuple, PAIRS.tolist())), WEIGHTS.tolist()),
        (PAIRS.astype(float), WEIGHTS),
        (torch.tensor(PAIRS.T), torch.tensor(WEIGHTS)),
        (pd.DataFrame({"w": WEIGHTS, "target": PAIRS[:, 1], "source": PAIRS[:, 0]}), "w"),
        (sparse.csr_matrix((WEIGHTS, tuple(PAIRS.T)), (41, 41)), None),
        (as_pyg(edge_weight=torch.tensor(WEIGHTS)), None),
        (as_dgl({"w": torch.tensor(WEIGHTS)}), "w"),
    ],
)
def test_every_form_gives_the_same_edges(graph, weights):
    edges = GivenGraph.of(graph, weights).edges([str(n) for n in range(41)])
    found = sorted(zip(edges.weights.tolist(), edges.ends.tolist(), strict=True))
    assert found == list(zip(WEIGHTS.tolist(), PAIRS.tolist(), strict=True))


def test_labels_outside_a_graphs_masks_are_not_read():
    y, nodes = torch.tensor(SIDES), torch.arange(41)
    y[3] = -1
    masks = {"train_mask": nodes < 5, "val_mask": nodes == 9}
    for graph in (as_pyg(y=y[:, None], **masks), as_dgl({}, label=y, **masks)):
        assert GivenGraph.of(graph).labels().ravel().tolist() == [
            int(SIDES[n]) if n in (0, 1, 2, 4, 9) else None for n in range(41)
        ]


def test_python_fits_the_model_that_the_command_fits(command, write_csv, predict):
    ids = [f"n{n}" for n in range(41)]
    pairs = [(ids[a], ids[b]) for a, b in PAIRS]
    write_csv("nodes.csv", "id,text,label", zip(ids, WORDS, LABELS, strict=True))
    write_csv(
        "edges.csv", "source,target,w", [(*p, w) for p, w in zip(pairs, WEIGHTS, strict=True)]
    )
    typed = "nodes.csv --edges edges.csv --id id --text text --label label --directed -o model"
    typed += " --edge-weight w model=gcn"
    assert command("fit", *typed.split(), *QUICK["overrides"]).status == 0
    ours = GainerNodeClassifier(**QUICK, directed=True)
    ours.fit(pairs, LABELS, X=WORDS, ids=ids, edge_weight=WEIGHTS).save("ours")
    theirs = GainerNodeClassifier.load("model")
    assert theirs.directed and ours.predict_proba() == pytest.approx(theirs.predict_proba())
    assert predict("ours").labels == ["0", "1"] and ours.predict(["n1", "n0"]).tolist() == [1, 0]
    assert ours.score(None, SIDES) == 1


@pytest.mark.parametrize(
    "X",
    [
        SIDES[:, None] * [5.0, -1],
        np.eye(8)[SIDES],
        sparse.csr_array(np.eye(8)[SIDES]),
        pd.DataFrame({"title": WORDS, "size": SIDES}),
    ],
)
def test_new_nodes_are_described_as_the_old_were(X):
    fitted = pickle.loads(pickle.dumps(GainerNodeClassifier(**QUICK).fit(PAIRS, LABELS, X=X)))
    new = X.iloc[[5, 6]] if isinstance(X, pd.DataFrame) else X[[5, 6]]
    odd, even = fitted.explain(["new", "alone"], X=new, edges=[("new", 1), (3, "new")])
    assert (odd["predicted"], even["predicted"], even["neighbours"]) == (1, 0, [])
    assert odd["neighbours"] == [
        {"position": 3, "label": 1, "similarity": 1, "id": "3"},
        {"position": 1, "label": None, "similarity": 1, "id": "1"},
    ]
    with pytest.raises(ValueError, match="'new' is not in the model's graph"):
        fitted.predict(["new"])


def test_fit_tells_the_size_of_the_graph_and_what_it_gains(command, write_csv):
    """The feature is noise, apart from a hint at a third of the nodes."""
    rng, sides = np.random.default_rng(0), np.arange(123) % 2
    x = rng.normal(size=123) * 0.1 + (2 * sides - 1) * (np.arange(123) % 3 == 0)
    write_csv("nodes.csv", "id,x,label", zip(range(123), x, sides, strict=True))
    pairs = [(n, (n + step) % 120) for n in range(120) for step in (2, 4, 0, 118)]
    write_csv("edges.csv", "source,target", pairs)
    typed = "fit nodes.csv --edges edges.csv --id id --features x --label label -o model model=gcn"
    typed = [*typed.split(), "train.epochs=30", "train.lr=0.05", "split.folds=3"]
    result = json.loads(command(*typed, "--json").out)
    graph, accuracy = result["graph"], result["validation"]["accuracy"]
    assert (graph["nodes"], graph["edges"], graph["isolated"]) == (123, 240, 3)
    assert graph["features_alone"]["accuracy"] == pytest.approx(2 / 3, abs=0.1) and accuracy > 0.95
    assert graph["gain"] == pytest.approx(accuracy - graph["features_alone"]["accuracy"])
    assert "123 nodes and 240 edges; 3 node(s) have none" in command(*typed).out
    assert GainerNodeClassifier.load("model").graph_ == graph


@pytest.mark.parametrize(
    ("graph", "about", "message"),
    [
        ([(0, 41)], {}, "leads to '41'"),
        (np.eye(41), {}, "not pairs"),
        (sparse.eye_array(40), {}, "the graph has 40 nodes"),
        (PAIRS, {"X": WORDS[1:]}, "X has 40 nodes"),
        (PAIRS, {"ids": [0, *range(40)]}, "'0' is repeated"),
        (PAIRS, {"edge_weight": -WEIGHTS}, "0 or more"),
        ("edges.csv", {}, "not a graph"),
    ],
)
def test_a_bad_graph_is_a_value_error(graph, about, message):
    with pytest.raises(ValueError, match=message):
        GainerNodeClassifier(**QUICK).fit(graph, LABELS, **about)


@pytest.mark.parametrize(
    ("graph", "name"),
    [
        (pd.DataFrame({"a": PAIRS[:, 0], "b": PAIRS[:, 1], "calls": WEIGHTS}), "calls"),
        (as_pyg(edge_attr=torch.tensor(WEIGHTS)), "edge_attr"),
        (as_dgl({"wide": torch.ones(len(PAIRS), 3), "w": torch.tensor(WEIGHTS)}), "w"),
    ],
)
def test_numbers_on_the_edges_are_not_dropped_without_a_word(capsys, graph, name):
    assert GivenGraph.of(graph).weights is None
    assert f"edge_weight='{name}'" in capsys.readouterr().err
    np.testing.assert_array_equal(GivenGraph.of(graph, name).weights, WEIGHTS)
    assert not capsys.readouterr().err


def test_labels_passed_for_the_nodes_outside_the_masks_get_a_warning(capsys):
    graph = as_pyg(y=torch.tensor(SIDES), train_mask=torch.arange(41) < 30)
    GainerNodeClassifier(**QUICK).fit(graph)
    assert "outside" not in capsys.readouterr().err
    GainerNodeClassifier(**QUICK).fit(graph, graph.y)
    assert "y labels 11 node(s) outside" in capsys.readouterr().err
