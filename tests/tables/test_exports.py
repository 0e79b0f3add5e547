"""What surveys, trackers, databases and labelling tools export is read as it is meant."""

import csv
import json

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from scipy import sparse

from gainer_cli.datasets.other_columns import described
from gainer_cli.datasets.own_files import read_own_files
from gainer_cli.errors import InputError
from gainer_cli.runtime.columns import Column
from gainer_cli.tables.specs import Forms, OwnFiles, TableFormat


@pytest.fixture(params=[(",", "\n", str), (";", "\r\n", str.upper)], ids=["plain", "european"])
def read(request, tmp_path):
    separator, end, case = request.param

    def read(rows, header="text,label", label="label", text="text", **options):
        with (tmp_path / "rows.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.writer(file, delimiter=separator, lineterminator=end)
            writer.writerows([case(header).split(","), *rows])
        return read_own_files(
            OwnFiles(tmp_path / "rows.csv", label, (text,) * bool(text), **options)
        )

    return read


def labels_of(dataset):
    return [dataset.names_at(row) for row in range(len(dataset.labels))]


def with_texts(cells):
    return [(f"text {'abcdefghijkl'[row % 12]}", cell) for row, cell in enumerate(cells)]


@pytest.mark.parametrize(
    "cells",
    [
        ["{a}", "{a,b}", "{}"],
        ["[a]", "[a, b]", "[]"],
        ["a", '{"choices": ["a", "b"]}', "[]"],
        ['{"a": 1.0, "b": 0.0}', '{"a": 1, "b": 1}', '{"a": 0, "b": 0}'],
        ["{'a': True, 'b': False}", "{'a': True, 'b': True}", "{'a': False}"],
    ],
)
def test_a_structure_gives_the_tags_that_it_means(read, cells):
    assert labels_of(read(with_texts(cells))) == [["a"], ["a", "b"], []]


@pytest.mark.parametrize(
    "cells",
    [
        ["[1, 0, 1]", "[0, 1, 0]", "[]"],
        ["[1. 0. 1.]", "[0. 1. 0.]", "nan"],
        ["{t,f,t}", "{f,t,f}", "\\N"],
        ["[ True False  True]", "[False  True False]", ""],
    ],
)
def test_a_multi_hot_list_has_a_tag_for_each_position(read, cells):
    assert labels_of(read(with_texts(cells))) == [["0", "2"], ["1"], []]


def test_names_in_brackets_stay_names(read):
    assert read(with_texts(["[bug]", "[idea]", "(none)"])).classes == ["(none)", "[bug]", "[idea]"]


def test_an_unclear_structure_says_what_to_type(read):
    rows = with_texts(['[{"name": "a", "score": 0.5}]', '[{"name": "a"}, {"name": "b"}]'])
    with pytest.raises(InputError, match=r"row 2: .* as in --label label\.name\.$"):
        read(rows)
    assert labels_of(read(rows, label="label.name")) == [["a"], ["a", "b"]]
    with pytest.raises(InputError, match="does not plainly name labels"):
        read(with_texts(["[0.9, 0.1]", "[0.2, 0.8]"]))


@pytest.mark.parametrize(
    "rows",
    [
        [["Billing, fees or refunds"], ["Late (or lost, broken)", "Login"], ["Login"]],
        [["Yes, often", "Mail"], ["Yes, rarely"], ["No", "Mail"], ["Mail"]],
        [["Paris, France"], ["Paris, France", "Rome"], ["Rome", "Paris, France"]],
        [["python", "django"]] * 3 + [["rust"]],
        [["Python", "pandas"], ["Python", "numpy"], ["Java", "spring"]],
        [["Billing, fees or refunds"], ["my dog ate it"]],
    ],
)
def test_options_stay_whole_and_tags_apart(read, rows):
    dataset = read(with_texts(", ".join(row) for row in rows), tags=",")
    assert labels_of(dataset) == list(map(sorted, rows))


def test_repeated_label_columns_are_read_together(read):
    rows, expected = [("x", "a", ""), ("y", "b", "a"), ("z", "", "")], [["a"], ["a", "b"], []]
    assert labels_of(read(rows, "text,label,label")) == expected
    assert labels_of(read(rows, "text,one,two", "one", more_labels=("two",))) == expected


DATA = [(f"2024-03-0{n + 1}", n, f"text {'abcdef'[n]}", "ab"[n % 2]) for n in range(6)]


@pytest.mark.parametrize(
    "rows",
    [
        [("Began", "Id", "What went wrong?", "Which team?"), ['{"ImportId":"Q"}'] * 4, *DATA],
        [("Began", "Respondent", "What went wrong?", "Which team?"), *DATA],
        [("", "", "Open-Ended Response", "Response"), *DATA],
        [("date", "int64", "string", "category"), *DATA],
        [*DATA[:3], ("\ufeffstart", "id", "text", "label"), *DATA[3:]],
    ],
)
def test_rows_that_describe_the_header_are_skipped(read, rows, capsys):
    dataset = read(rows, "start,id,text,label")
    assert (dataset.classes, len(dataset.labels)) == (["a", "b"], 6)
    assert "repeat or describe its header" in capsys.readouterr().err


@pytest.mark.parametrize(
    "first",
    [
        ("unknown", "unknown"),
        ("n/a", "-"),
        ("2024-03-09", "new"),
        ("soon", "open"),
        ("start", "id"),
    ],
)
def test_a_first_row_with_gaps_is_data(read, first):
    assert len(read([(*first, "text", "a"), *DATA], "start,id,text,label").labels) == 7


def task(text, *annotations):
    def result(question, choices):
        return {"from_name": question, "type": "choices", "value": {"choices": choices}}

    return {
        "data": {"text": text},
        "annotations": [
            {"was_cancelled": not each, "result": [result(*pair) for pair in each.items()]}
            for each in annotations
        ],
    }


def test_label_studios_questions_are_columns(tmp_path):
    a, b = {"topic": ["a"], "mood": ["calm"]}, {"topic": ["b"]}
    tasks = [task("x", a), task("y", {}, b), task("z", a, a, b), task("w", {})]
    (file := tmp_path / "tasks.json").write_text(json.dumps(tasks))
    for label, text in (("topic", "text"), ("annotations.topic", "data.text")):
        assert labels_of(read_own_files(OwnFiles(file, label, (text,)))) == [
            ["a"],
            ["b"],
            ["a"],
            [],
        ]
    for label in ("annotations", "annotations.0.result.0.value.choices"):
        with pytest.raises(InputError, match="--label topic or --label mood"):
            read_own_files(OwnFiles(file, label, ("text",)))


def test_a_label_that_was_rejected_in_prodigy_is_none(tmp_path):
    answers = [("a", "accept"), ("b", "accept"), ("a", "reject"), ("b", "ignore")]
    rows = [{"text": a + b, "label": a, "answer": b, "_task_hash": 1} for a, b in answers]
    (file := tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)))
    assert labels_of(read_own_files(OwnFiles(file, "label", ("text",)))) == [["a"], ["b"], [], []]


def test_hugging_faces_class_names_are_kept(tmp_path):
    names = {"names": ["a", "b"], "_type": "ClassLabel"}
    features = {"label": names, "tags": {"feature": names, "_type": "Sequence"}}
    table = pa.table({"text": [*"xyz"], "label": [1, 0, -1], "tags": [[0, 1], [1], []]})
    metadata = {"huggingface": json.dumps({"info": {"features": features}})}
    pq.write_table(table.replace_schema_metadata(metadata), file := tmp_path / "rows.parquet")
    assert labels_of(read_own_files(OwnFiles(file, "label", ("text",)))) == [["b"], ["a"], []]
    assert labels_of(read_own_files(OwnFiles(file, "tags", ("text",)))) == [["a", "b"], ["b"], []]


def test_quotes_after_a_backslash(tmp_path):
    (file := tmp_path / "rows.csv").write_text('text,label\n"it says \\"no, retry\\"",a\nb,b\n')
    with pytest.raises(InputError, match=r"backslash .* --escape"):
        read_own_files(OwnFiles(file, "label", ("text",)))
    escaped = OwnFiles(file, "label", ("text",), format=TableFormat(escape="\\"))
    assert read_own_files(escaped).texts[0] == 'it says "no, retry"'


@pytest.fixture
def values(read):
    def values(cells, **forms):
        rows = [(f"text {n}", cell, "ab"[n % 2]) for n, cell in enumerate(cells)]
        dataset = read(rows, "text,x,label", features=("x",), forms=Forms(**forms))
        return described(Column(**dataset.kinds[0]), cells).values(cells).tolist()

    return values


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        (["850", "2.500", "12.345"], [850, 2500, 12345]),
        (["1.234,50", "12,500"], [1234.5, 12.5]),
        (["0.125", "2.500"], [0.125, 2.5]),
        (["1,250,000", "2,500"], [1250000, 2500]),
        (["250.00 EUR", "CHF 1'200.50"], [250, 1200.5]),
        (["Yes", "no", "TRUE"], [1, 0, 1]),
        (["06/01/1970", "13/01/1970 12:00"], [1, 8.5]),
    ],
)
def test_a_column_settles_its_own_form(values, cells, expected):
    assert values(cells) == expected


def test_a_column_that_settles_nothing_names_the_option(values):
    with pytest.raises(InputError, match=r"row 2: .*'2\.500' .*--decimal"):
        values(["2.500", "12.750"])
    with pytest.raises(InputError, match="--decimal"):
        values(["1.250", "3", "2.125"])
    assert values(["2.500", "12.750"], decimal=",") == [2500, 12750]
    with pytest.raises(InputError, match="--dates day-first"):
        values(["01/06/1970", "01/07/1970"])
    assert values(["01/06/1970", "01/07/1970"], dates="month-first") == [1, 2]


def test_a_date_gives_its_weekday_and_its_hour():
    column = Column("x", [0.0, 1e5], kind="dates", clock=True)
    weekday, clock = np.split(column.features(["2024-11-29 23:00"])[0, 3:], [7])
    assert weekday.argmax() == 4 and clock[[11, 0]] == pytest.approx([0.5, 0.5], abs=1e-4)


def test_a_nodes_features_in_every_form(read, tmp_path):
    (edges := tmp_path / "edges.csv").write_text("source,target\n1.0,2.0\n2,3\n")
    lists = [[7, 9], [9], [7]]
    expected = [[1, 1], [0, 1], [1, 0]]
    (tmp_path / "x.json").write_text(json.dumps(dict(zip("321", lists[::-1], strict=True))))
    np.save(tmp_path / "x.npy", expected)
    sparse.save_npz(tmp_path / "x.npz", sparse.csr_array(expected))
    rows = [
        (f"{n + 1}.0", json.dumps(lists[n]), bool(expected[n][0]), expected[n][1], "aab"[n])
        for n in range(3)
    ]
    for name in ("ids", "f*", *(str(tmp_path / f"x.{kind}") for kind in ("json", "npy", "npz"))):
        dataset = read(
            rows, "id,ids,f1,f2,flag", "flag", "", id="id", edges=edges, features=(name,)
        )
        assert sparse.csr_array(dataset.features).toarray().tolist() == expected
        assert (dataset.ids, dataset.edges.tolist()) == (["1", "2", "3"], [[0, 1], [1, 2]])
