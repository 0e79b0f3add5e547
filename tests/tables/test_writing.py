import csv
import io
import os
import subprocess
import sys
from functools import partial

import openpyxl
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gainer_cli.errors import InputError
from gainer_cli.tables.reading import read_columns
from gainer_cli.tables.specs import TableFormat
from gainer_cli.tables.stamps import Stamp
from gainer_cli.tables.writing import Output, write_table

PANDAS_READERS = {
    ".csv": pd.read_csv,
    ".out": pd.read_csv,
    ".tsv": partial(pd.read_csv, sep="\t"),
    ".jsonl": partial(pd.read_json, lines=True),
    ".parquet": pd.read_parquet,
    ".xlsx": pd.read_excel,
}
AWKWARD = [*",;\t\r\n\"' =\0\x1b\ufeff\u2028-+@", "NA", "007", "_x000D_", "😀"]
TEXTS = st.lists(st.sampled_from(AWKWARD) | st.characters(codec="utf-8"), max_size=6).map("".join)


@pytest.mark.parametrize("suffix", PANDAS_READERS)
def test_pandas_reads_what_was_written(tmp_path, suffix):
    path = tmp_path / "new folder" / f"out{suffix}"
    rows = [['crème, "x"\ny', 0.25], ["=1+1", 0.5]]
    with write_table(Output(path, raw_cells=True), ["text", "confidence"]) as write:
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
    with write_table(Output(path, raw_cells=True), ["id", "text", "label"]) as write:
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
    with write_table(Output(), ["text"]) as write:
        write([["=é"], [""], ["a\rb"]])
    assert capsys.readouterr().out == 'text\n\'=é\n""\n"a\rb"\n'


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


FORMULAS = ["=1+1", "+cmd|x", "-a", "@SUM(A1)", "\t=1", "\r=1", "-1+1"]


def test_formulas_are_escaped_and_numbers_and_other_texts_are_not(tmp_path, capsys):
    others = ["-1", "+1.5e3", "a=b", "'tis", ""]
    with write_table(tmp_path / "out.csv", ["=name", "confidence"]) as write:
        write([[text, -0.5] for text in FORMULAS + others])
    with (tmp_path / "out.csv").open(newline="") as file:
        cells = [row[0] for row in csv.reader(file)]
    assert cells == [f"'{text}" for text in ["=name", *FORMULAS]] + others
    assert capsys.readouterr().err == ""


@pytest.mark.parametrize("own", ["predicted", "suggested"])
@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
@given(texts=st.lists(TEXTS | st.text("'=-1a", max_size=4), min_size=1, max_size=8))
def test_escaped_cells_are_read_back_as_the_same_texts(tmp_path_factory, suffix, own, texts):
    path = tmp_path_factory.getbasetemp() / f"escaped{suffix}"
    with write_table(path, ["id", "=text", own]) as write:
        write([["1", text, "x"] for text in texts])
    assert read_columns(path, ["id", "=text"], TableFormat()).values[1] == texts


def test_an_apostrophe_in_a_file_from_elsewhere_stays(tmp_path):
    (tmp_path / "a.csv").write_text("text,label\n'@ann hi',x\n")
    assert read_columns(tmp_path / "a.csv", ["text"], TableFormat()).values == [["'@ann hi'"]]


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx", "a.jsonl", "a.parquet"])
def test_raw_cells_and_the_other_formats_keep_a_formula_as_it_is(tmp_path, name):
    with write_table(Output(tmp_path / name, raw_cells=name == "a.csv"), ["id", "text"]) as write:
        write([["1", text] for text in FORMULAS])
    assert read_columns(tmp_path / name, ["text"], TableFormat()).values == [FORMULAS]


@pytest.mark.parametrize("suffix", [".csv", ".jsonl", ".parquet", ".xlsx"])
def test_lists_stay_lists_where_the_format_has_them(tmp_path, suffix):
    path, rows = tmp_path / f"out{suffix}", [[[], []], [["a", "b"], [0.5, 0.25]]]
    with write_table(path, ["tags", "shares"]) as write:
        write(rows)
    expected = [["[]", '["a", "b"]'], ["[]", "[0.5, 0.25]"]]
    assert read_columns(path, ["tags", "shares"], TableFormat()).values == expected
    if suffix in (".jsonl", ".parquet"):
        assert list(PANDAS_READERS[suffix](path)["tags"][1]) == ["a", "b"]


def write_in_a_process(path, then="pass", **options):
    script = f"""
import os, pathlib
from gainer_cli.tables.writing import write_table
with write_table(pathlib.Path({str(path)!r}), ["text"]) as write:
    write([["a\\x1b[2J"]])
    {then}
"""
    return subprocess.run([sys.executable, "-c", script], check=False, **options).returncode


@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "/dev/stderr", "/dev/fd/{}"])
def test_a_stream_of_the_shell_is_appended_to(tmp_path, name):
    log = tmp_path / "log"
    log.write_text("old\n")
    with log.open("a") as file:
        options = {"stdout": file, "stderr": file, "pass_fds": [file.fileno()]}
        assert write_in_a_process(name.format(file.fileno()), **options) == 0
    assert (log.read_text(), list(tmp_path.iterdir())) == ("old\ntext\na\x1b[2J\n", [log])


def test_a_terminal_gets_no_escape_code():
    screen, terminal = os.openpty()
    assert write_in_a_process("/dev/stdout", stdout=terminal) == 0
    os.close(terminal)
    with os.fdopen(screen, "rb", buffering=0) as shown:
        text = b""
        while text.count(b"\n") < 2:
            text += shown.read(100)
    assert text.split() == [b"text", b"a\\x1b[2J"]


def test_a_killed_writer_leaves_the_old_file_and_no_other(tmp_path):
    path = tmp_path / "out.csv"
    path.write_text("old")
    assert write_in_a_process(path, "os.kill(os.getpid(), 9)") == -9
    assert (path.read_text(), list(tmp_path.iterdir())) == ("old", [path])


def test_the_next_writer_clears_what_a_killed_one_left_and_keeps_the_old_mode(tmp_path):
    path = tmp_path / "out.csv"
    path.touch(0o640)
    assert write_in_a_process(path, "os.replace = lambda *_: os.kill(os.getpid(), 9)") == -9
    assert len(list(tmp_path.iterdir())) == 2
    with write_table(path, ["text"]):
        pass
    assert list(tmp_path.iterdir()) == [path] and path.stat().st_mode & 0o777 == 0o640


def test_the_rows_of_a_killed_workbook_do_not_stay_among_the_temporary_files(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    options = {"env": os.environ | {"TMPDIR": str(temporary)}}
    assert write_in_a_process(tmp_path / "a.xlsx", "os.kill(os.getpid(), 9)", **options) == -9
    assert write_in_a_process(tmp_path / "a.xlsx", **options) == 0
    assert list(temporary.iterdir()) == []


def test_a_file_that_is_edited_during_the_run_is_not_replaced(tmp_path):
    output = Output(tmp_path / "out.csv", stamp=Stamp("a test"))
    with pytest.raises(InputError, match="--force"), write_table(output, ["text"]):
        output.file.write_text("typed")
    assert output.file.read_text() == "typed"


cell = st.text(",;\t\"'\r\n a-]", max_size=4) | st.floats() | st.integers() | st.none()


@given(
    st.integers(1, 3).flatmap(lambda n: st.lists(st.lists(cell, min_size=n, max_size=n))),
    st.sampled_from([",", "\t", ".", "]"]),
    st.sampled_from(['"', "'"]),
)
def test_rows_are_written_as_the_csv_module_writes_them(tmp_path_factory, rows, sep, quote):
    expected = io.StringIO()
    for row in rows:
        csv.writer(line := io.StringIO(), delimiter=sep, quotechar=quote).writerow(row)
        expected.write(f"{line.getvalue()[:-2]}\n")
    path = tmp_path_factory.getbasetemp() / "as-csv.csv"
    with write_table(
        Output(path, True), [], like=TableFormat(sep=sep, quote=quote, header=False)
    ) as write:
        write(rows)
    assert path.read_bytes() == expected.getvalue().encode()
