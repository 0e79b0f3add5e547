from functools import partial

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gainer_cli.config.user_data import TableFormat
from gainer_cli.datasets.tables import read_columns, write_table
from gainer_cli.errors import InputError

PANDAS_READERS = {
    ".csv": pd.read_csv,
    ".out": pd.read_csv,
    ".tsv": partial(pd.read_csv, sep="\t"),
    ".jsonl": partial(pd.read_json, lines=True),
    ".parquet": pd.read_parquet,
    ".xlsx": pd.read_excel,
}
AWKWARD = [*",;\t\r\n\"' =\0\x1b\ufeff\u2028", "NA", "007", "_x000D_", "😀"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=6).map("".join)


@pytest.mark.parametrize("suffix", PANDAS_READERS)
def test_pandas_reads_what_was_written(tmp_path, suffix):
    path = tmp_path / "new folder" / f"out{suffix}"
    rows = [['crème, "x"\ny', 0.25], ["=1+1", 0.5]]
    with write_table(path, ["text", "confidence"]) as write:
        for batch in ([], rows[:1], iter(rows[1:])):
            write(batch)
    frame = PANDAS_READERS[suffix](path)
    assert (list(frame), frame.to_numpy().tolist()) == (["text", "confidence"], rows)
    assert list(path.parent.iterdir()) == [path]


@pytest.mark.parametrize("suffix", [".csv", ".tsv", ".jsonl", ".parquet", ".xlsx"])
@settings(derandomize=True, database=None, deadline=None, max_examples=25)
@given(texts=st.lists(TEXTS, min_size=1, max_size=8))
def test_any_text_survives_a_round_trip(tmp_path_factory, suffix, texts):
    path = tmp_path_factory.getbasetemp() / f"round-trip{suffix}"
    with write_table(path, ["id", "text", "label"]) as write:
        write([["1", text, "x"] for text in texts])
    assert read_columns(path, ["text"], TableFormat()).values == [texts]


@pytest.mark.parametrize("suffix", [".csv", ".parquet", ".xlsx"])
def test_a_table_without_rows_keeps_its_header(tmp_path, suffix):
    with write_table(tmp_path / f"out{suffix}", ["text", "label"]):
        pass
    assert read_columns(tmp_path / f"out{suffix}", ["label"], TableFormat()).values == [[]]


@pytest.mark.parametrize("suffix", PANDAS_READERS)
def test_a_failure_leaves_the_old_file(tmp_path, suffix):
    path = tmp_path / f"out{suffix}"
    path.write_text("old")
    with pytest.raises(KeyboardInterrupt), write_table(path, ["text"]) as write:
        write([["new"]])
        raise KeyboardInterrupt
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_stdout_gets_csv(capsys):
    with write_table(None, ["text"]) as write:
        write([["=é"], [""], ["a\rb"]])
    assert capsys.readouterr().out == 'text\n=é\n""\n"a\rb"\n'


def test_xlsx_text_is_never_a_formula(tmp_path):
    with write_table(tmp_path / "out.xlsx", ["=A1", "b", "c"]) as write:
        write([["=1+1", "#N/A", "\x07"]])
    sheet = openpyxl.load_workbook(tmp_path / "out.xlsx").active
    assert {cell.data_type for row in sheet for cell in row} == {"s"}


def test_xlsx_refuses_to_cut_a_long_text(tmp_path):
    path = tmp_path / "out.xlsx"
    with pytest.raises(InputError, match=r"row 2.*\.csv"), write_table(path, ["text"]) as write:
        write([["a" * 40_000]])


@pytest.mark.parametrize("suffix", [".jsonl", ".parquet"])
def test_repeated_names_lose_no_column(tmp_path, suffix):
    with write_table(tmp_path / f"out{suffix}", ["note", "note"]) as write:
        write([["a", "b"]])
    frame = PANDAS_READERS[suffix](tmp_path / f"out{suffix}")
    assert frame.to_dict("records") == [{"note": "a", "note_2": "b"}]


def test_a_folder_is_not_a_target(tmp_path):
    with pytest.raises(InputError, match="Cannot write"), write_table(tmp_path, ["text"]):
        pass
