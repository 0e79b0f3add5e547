import gzip

import pandas as pd
import pytest

from gainer_cli.errors import InputError
from gainer_cli.tables.edges import read_edges
from gainer_cli.tables.specs import TableFormat

IDS, EDGES = ["0", "1", "2"], [[0, 1], [2, 1]]


@pytest.fixture
def read(tmp_path):
    def read(content, ids=IDS, name="edges.txt", **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_edges(tmp_path / name, ids, TableFormat(**options)).ends.tolist()

    return read


@pytest.mark.parametrize(
    "content",
    [
        "0 1\n2 1\n",
        "\ufeff  0   1 \r\n\r\n2 1\r\n",
        "0\t1\n2\t1\n",
        "# Nodes: 3, edges: 2\n# FromNodeId\tToNodeId\n0\t1\n#\n2\t1\n",
        "% sym unweighted\n0 1 0.5\n2 1 0.5 # note\n",
        "0 1 {'weight': 1, 'day': 2}\n2 1 {'weight': 1, 'day': 2}\n",
        "source target\n0 1\n2 1\n",
        "weight Target Source\n9 1 0\n9 1 2\n",
        "from to\n0 1\n2 1\n",
        "# made in May\nsource,target\n0,1\n# 0,2\n2,1\n",
        "#source,target\n0,1\n2,1\n",
        "\tsource\ttarget\n0\t0\t1\n1\t2\t1\n",
        "Links of May\nfrom node;to node\n0;1\n2;1\n",
        "weight,target,source\n9,1,0\n9,1,2\n",
        ",a,b\n0,0,1\n1,2,1\n",
    ],
)
def test_each_layout_gives_the_same_edges(read, content):
    assert read(content) == EDGES


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("a|b\n0|1\n2|1\n", {"sep": "|"}),
        ("0 1\n2 1\n", {"sep": "|"}),
        ("0  1\n2 1\n", {"sep": " "}),
        ("source,target\n0,1\n2,1\n", {"sep": "|", "header": False}),
        ("0,1\n2,1\n", {"header": False}),
        ("a\tb\n0\t1\n2\t1\n", {"sep": "tab"}),
        (gzip.compress(b"# SNAP\n0\t1\n2\t1\n"), {"name": "edges.txt.gz"}),
        ('[{"target": 1, "source": 0}, {"source": 2, "target": 1}]', {"name": "edges.json"}),
        (pd.DataFrame(EDGES, columns=["a", "b"]).to_parquet(), {"name": "edges.parquet"}),
    ],
    ids=range(9),
)
def test_the_options_of_the_nodes_file_apply_where_they_fit(read, content, options):
    assert read(content, **options) == EDGES


def test_ids_may_be_hashtags_or_hold_spaces(read):
    assert read("# tags\n#a #b\n#c #b\n", ["#a", "#b", "#c"]) == EDGES
    assert read('"a a" b\nc b\n', ["a a", "b", "c"]) == EDGES
    assert read("a a\tb b\nc\tb b\n", ["a a", "b b", "c"]) == EDGES


@pytest.mark.parametrize("content", ["source,target\n", "source target\n", "# none\n"])
def test_a_graph_may_have_no_edges(read, content):
    assert read(content) == []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("0 9\n2 1\n", "row 1: there is no node '9'"),
        ("8\t9\n2\t1\n", "row 1: there is no node '8'"),
        ("0,9\n2,1\n", "starts with an edge"),
        ("# a\n\n0 1\n2 x\n", "row 4: there is no node 'x'"),
        ("# a\n0\t1\n2\tx\n", "row 3: there is no node 'x'"),
        ("a,b\n#N/A,1\n", "row 2: there is no node '#N/A'"),
        ("a,b\n#DIV/0!,1\n", "row 2: there is no node '#DIV/0!'"),
        ("0 1\n2\n", "two columns.*line 2"),
        ("0,1\n2,1\n", "starts with an edge"),
        ("", "is empty"),
    ],
)
def test_no_edge_is_dropped_in_silence(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content)
