"""Edges with weights and directions."""

import json
from pathlib import Path

import numpy as np
import pytest

from gainer_cli.graphs.adjacency import from_links

LEAVES = range(2, 82)


def test_repeats_add_up_and_the_heavier_direction_counts():
    ends, weights = np.array([[0, 1], [0, 1], [1, 0], [2, 2], [2, 1]]), np.array([1, 2, 2.5, 9, 0])
    assert from_links(ends, 3, weights, True).toarray().tolist() == [
        [0, 2.5, 0],
        [3, 0, 0],
        [0, 0, 0],
    ]
    assert from_links(ends, 3, weights, False).toarray().tolist() == [
        [0, 3, 0],
        [3, 0, 0],
        [0, 0, 0],
    ]
    assert from_links(ends, 3, None, True).toarray().tolist() == [[0, 1, 0], [1, 0, 1], [0, 0, 0]]


def weighted(leaf):
    return [(hub, leaf, 900 if hub == leaf % 2 else 100) for hub in (0, 1)]


def directed(leaf):
    return [(leaf % 2, leaf, 1), (leaf, 1 - leaf % 2, 1)]


@pytest.mark.parametrize("model", ["gainer-plus", "gcn", "sgr max_radius=1 tau=0.001"])
@pytest.mark.parametrize(
    ("links", "option"), [(weighted, "--edge-weight W"), (directed, "--directed")]
)
def test_only_the_option_tells_the_leaves_apart(fit, predict, write_csv, model, links, option):
    """Every leaf touches both hubs, and its class is the hub that it hears more of."""
    nodes = [(0, "red", ""), (1, "blue", ""), *((n, "leaf", "ab"[n % 2]) for n in LEAVES)]
    write_csv("edges.csv", "source,target,w", [edge for n in LEAVES for edge in links(n)])
    options = f"--id id --edges edges.csv split=random train.epochs=80 train.lr=0.1 model={model}"
    plain = fit(nodes, options, header="id,text,label")
    assert plain["validation"]["accuracy"] < 0.7 and "--edge-weight w" in plain["err"]
    assert fit(nodes, f"{options} {option}", header="id,text,label")["validation"]["accuracy"] == 1
    write_csv("more.csv", "source,target,w", [*links(100), *links(101)])
    new = write_csv("new.csv", "id,text", [(100, "leaf"), (101, "leaf")])
    assert predict("model", new, "--edges", "more.csv").labels == ["a", "b"]


@pytest.mark.parametrize(
    ("edges", "options", "status", "message"),
    [
        ("0 1 2.5\n1 2 1\n", "--edge-weight 3", 0, ""),
        ("0 1 2.5\n1 2\n", "--edge-weight 3", 2, "row 2: '' is not a weight"),
        ("0 1 -1\n", "--edge-weight 3", 2, "'-1' is not a weight"),
        ("0 1 nan\n", "--edge-weight 3", 2, "'nan' is not a weight"),
        ("0 1 2\n", "--edge-weight w", 2, "--edge-weight 3"),
        ("0 1\n1 0\n1 2\n", "", 0, "1 edge(s) are listed in one direction only"),
    ],
)
def test_what_is_said_about_a_list(command, write_csv, edges, options, status, message):
    Path("edges.txt").write_text(edges)
    file = write_csv("nodes.csv", "id,text,label", [(0, "x", "a"), (1, "y", "b"), (2, "z", "a")])
    typed = f"--file {file} --id id --text text --label label --edges edges.txt --json {options}"
    result = command("build-graph", "encoder=none", "split=all", *typed.split())
    assert result.status == status and message in result.err
    assert status or json.loads(result.out)["edges"] == 2
