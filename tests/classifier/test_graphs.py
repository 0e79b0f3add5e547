import json
from pathlib import Path

import pytest

WORDS = {"a": "sweet ripe fruit", "b": "fast loud engine"}
# Two rings of ten nodes, in which every node also links to the next but one.
IDS = {side: [f"{side} é{n:02}" for n in range(10)] for side in WORDS}
EDGES = [(ring[n], ring[n - step]) for ring in IDS.values() for n in range(10) for step in (1, 2)]
NODES = [
    (IDS[side][n], f"{WORDS[side]} n{n}", n + 100 * (side == "a"), side if n else "")
    for n in reversed(range(10))
    for side in WORDS
]
HEADER = "id,text,size,label"
GRAPH = "--edges edges.csv --id id --label label"
SOURCES = {"text": "--text text", "numbers": "--features size", "structure": ""}


@pytest.fixture
def fit_graph(fit, write_csv):
    def fit_graph(source="text", name="gcn", edges=EDGES, split="all"):
        write_csv("edges.csv", "source,target", edges)
        settings = f"model={name} train.epochs=30 train.lr=0.05 split={split} split.folds=3"
        return fit(NODES, settings, HEADER, f"{GRAPH} {SOURCES[source]}")

    return fit_graph


@pytest.mark.parametrize("name", ["gainer-plus", "gcn"])
@pytest.mark.parametrize("source", SOURCES)
def test_unlabelled_and_new_nodes_are_predicted(fit_graph, predict, write_csv, source, name):
    assert fit_graph(source, name)["unlabelled"] == 2
    rows = predict("model").rows
    assert [(row["id"], row["predicted"]) for row in rows] == [("a é00", "a"), ("b é00", "b")]

    new = write_csv("new.csv", "id,text,size", [("007", "engine", 3), ("7", "fruit", 104)])
    links = [("007", "b é01"), ("b é02", "007"), ("7", "a é01"), ("7", "a é00"), ("7", "7")]
    result = predict("model", new, "--edges", write_csv("links.csv", "from,to", links), "--explain")
    assert result.labels == ["b", "a"]
    reasons = [row["explanation"] for row in result.rows]
    assert reasons == ["labelled neighbours: 2 b", "labelled neighbours: 1 a"]
    around = [result.rows[1][f"neighbour_{name}"] for name in ("ids", "rows", "labels")]
    assert around == ["a é01 | a é00", "17 | 19", "a | "]
    assert bool(result.rows[0]["radius"]) == (name == "gainer-plus")
    assert predict("model").rows == rows


def test_the_default_model_is_assessed_on_labelled_nodes(command, write_csv):
    write_csv("edges.csv", "source,target", EDGES)
    typed = f"{GRAPH} --text text -o model --json train.epochs=20 split.folds=3"
    result = json.loads(command("fit", write_csv("nodes.csv", HEADER, NODES), *typed.split()).out)
    assert (result["task"], result["model"]) == ("tag", "gainer-plus")
    assert (result["validation"]["n"], result["validation"]["accuracy"]) == (18, 1)


def test_known_nodes_need_only_their_ids(fit_graph, predict):
    fit_graph()
    everyone = {row["id"]: row["confidence"] for row in predict("model", "data.csv").rows}
    some = predict("model", "-", stdin="b é03\na é05\nb é03\n")
    assert some.labels == ["b", "a", "b"]
    assert all(row["confidence"] == everyone[row["id"]] for row in some.rows)


def test_repeated_edges_and_loops_change_nothing(fit_graph, predict):
    fit_graph()
    expected = predict("model").out
    fit_graph(edges=[*EDGES, *(edge[::-1] for edge in EDGES), ("a é00", "a é00")])
    assert predict("model").out == expected


@pytest.mark.parametrize("name", ["gainer-plus", "gcn"])
def test_nodes_need_no_edges(fit_graph, predict, write_csv, name):
    fit_graph(name=name, edges=[])
    assert predict("model").labels == ["a", "b"]
    new = write_csv("new.csv", "id,text", [("x", "loud engine")])
    assert predict("model", new, "--edges", "edges.csv").labels == ["b"]
    assert "without neighbours" in predict("model", new).err


@pytest.mark.parametrize(
    ("nodes", "edges", "message"),
    [
        (NODES, [EDGES[0], ("a é01", "zz")], "edges.csv, row 3: there is no node 'zz'"),
        ([*NODES, NODES[0]], EDGES, "row 22: id 'a é09' repeats row 2"),
        ([*NODES, ("", "x", 1, "a")], EDGES, "row 22: no id"),
        ([*NODES, ("x", "x", "ten", "a")], EDGES, "row 22: 'ten' in column 'size' is not a number"),
    ],
)
def test_a_faulty_graph_is_refused_by_its_row(command, write_csv, nodes, edges, message):
    write_csv("edges.csv", "source,target", edges)
    typed = f"{GRAPH} --features size -o model".split()
    result = command("fit", write_csv("nodes.csv", HEADER, nodes), *typed)
    assert result.status == 2 and message in result.err


def test_faulty_new_nodes_are_refused_by_their_row(fit_graph, predict, write_csv):
    fit_graph()
    new = write_csv("new.csv", "id,text", [("x", "fruit")])
    links = write_csv("links.csv", "source,target", [("x", "a é01"), ("x", "y")])
    assert "row 3: there is no node 'y'" in predict("model", new, "--edges", links, status=2).err
    message = predict("model", "-", stdin="a é01\nx", status=2).err
    assert "row 2: node 'x' is not in the model's graph" in message and "column 'text'" in message
    assert "input file" in predict("model", new, "--edges", links, "-o", links, status=2).err
    Path("links.csv").write_text("x,a é01\n")
    assert "starts with an edge" in predict("model", new, "--edges", links, status=2).err


def test_eval_leaves_out_the_nodes_whose_labels_were_learnt(fit_graph, command, write_csv):
    fit_graph()
    file = write_csv("truth.csv", "id,label", [("a é00", "a"), ("b é00", "a")])
    result = command("eval", "--model-dir", "model", "--file", file, "--json")
    assert json.loads(result.out)["test"]["accuracy"] == 0.5 and result.err == ""
    assert "trained on all 18" in command("eval", "--model-dir", "model", "--file", "data.csv").err


def test_texts_of_nodes_that_the_encoder_cuts_are_counted(fit, write_csv, tiny_encoder):
    write_csv("edges.csv", "source,target", EDGES)
    nodes = [*NODES, ("long", "a b " * 40, 0, "a")]
    settings = f"model=gcn features=text encoder='{tiny_encoder}' encoder.max_tokens=32 split=all"
    said = fit(nodes, f"{settings} train.epochs=1", HEADER, f"{GRAPH} --text text")["err"]
    assert "1 text(s) were cut for the encoder, which reads 32 tokens" in said
