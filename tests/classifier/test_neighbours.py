"""`--explain` points at training rows that a person can look up."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

from gainer_cli.runtime.text_scorer import shortened
from gainer_cli.saved.node_scorer import most_alike


def test_each_neighbour_is_named_by_its_row_and_label(plus_model, tickets, predict):
    (row,) = predict(plus_model, "--explain", stdin=f"{tickets[40][0]}\n").rows
    rows = [int(each) for each in row["neighbour_rows"].split(" | ")]
    similarities = [float(each) for each in row["neighbour_similarities"].split(" | ")]
    assert rows[0] == 41 and similarities[0] == pytest.approx(1, abs=1e-3)
    assert similarities == sorted(similarities, reverse=True)
    assert row["neighbour_labels"].split(" | ") == [tickets[n - 1][1] for n in rows]
    assert row["explanation"].startswith("words: ")


def test_with_keep_texts_the_neighbours_are_quoted(fit, tickets, predict):
    fit(tickets, "model=gainer-plus keep_texts=true split=all")
    (row,) = predict("model", "--explain", stdin=f"{tickets[40][0]}\n").rows
    quoted = (shortened(tickets[int(n) - 1][0]) for n in row["neighbour_rows"].split(" | "))
    assert row["explanation"] == f"nearest: {' | '.join(quoted)}"


def test_rows_count_in_their_own_file_and_stay_lists_in_json(command, tickets, write_csv, predict):
    write_csv("a.csv", "text,label", tickets[::2])
    write_csv("b.csv", "text", [[text] for text, _ in tickets[1::2]])
    typed = "fit a.csv b.csv --text text --label label -o model encoder=none split=all"
    assert command(*typed.split()).status == 0
    predict("model", "--explain", "-o", "p.jsonl", stdin=f"{tickets[7][0]}\n\n")
    known, empty = map(json.loads, Path("p.jsonl").read_text().splitlines())
    nearest = [known[f"neighbour_{name}"][0] for name in ("files", "rows", "labels")]
    assert nearest == ["b.csv", 4, ""] and empty["neighbour_rows"] == []


@pytest.mark.parametrize("form", [np.asarray, sparse.csr_array])
def test_a_nodes_neighbours_match_a_dense_reference(form):
    rng = np.random.default_rng(0)
    links, x, labelled = rng.random((30, 30)) < 0.15, rng.random((30, 4)), rng.random(25) < 0.5
    rows, unit = np.array([29, 3, 3, *range(30)]), x / np.linalg.norm(x, axis=1, keepdims=True)
    links[5] = False
    nearest, cosines = most_alike(sparse.csr_array(links), form(x), rows, labelled)
    for row, found, alike in zip(rows, nearest, cosines, strict=True):
        around = np.flatnonzero(links[row, :25])
        best = sorted(around, key=lambda j: (not labelled[j], -unit[row] @ unit[j]))[:3]
        assert found.tolist() == best + [-1] * (3 - len(best))
        assert alike[: len(best)] == pytest.approx(unit[best] @ unit[row])


def test_parquet_keeps_the_neighbours_rows_as_numbers(plus_model, predict):
    for file in ("out.parquet", "out.jsonl"):
        predict(plus_model, "--explain", "-o", file, stdin="my parcel is late")
    (rows,) = pd.read_parquet("out.parquet")["neighbour_rows"]
    assert len(rows) and list(rows) == pd.read_json("out.jsonl", lines=True)["neighbour_rows"][0]
