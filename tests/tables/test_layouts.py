"""The same two rows, in each layout that people have them in."""

import bz2
import gzip
import io
import json
import lzma
import zipfile

import pandas as pd
import pyarrow as pa
import pytest

from gainer_cli.errors import InputError
from gainer_cli.tables.packed import open_bytes
from gainer_cli.tables.reading import holds_lines, open_lines, open_table, read_columns
from gainer_cli.tables.specs import TableFormat

COLUMNS = [["crème, late", "paid twice"], ["shipping", "007"]]
FRAME = pd.DataFrame(dict(zip(["text", "label"], COLUMNS, strict=True)))
ROWS = FRAME.to_dict("records")
CSV = FRAME.to_csv(index=False).encode()
JSON_LINES = FRAME.to_json(orient="records", lines=True).encode()
FASTTEXT = "__label__shipping crème, late\n__label__007 paid twice\n"


def zipped(files):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return content.getvalue()


@pytest.fixture
def read(tmp_path):
    def read(name, content, wanted=("text", "label"), **options):
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return read_columns(tmp_path / name, wanted, TableFormat(**options)).values

    return read


LAYOUTS = {
    "array.json": json.dumps(ROWS),
    "indented.JSON": "\ufeff\n" + json.dumps(ROWS, indent=2).replace("\n", "\r\n"),
    "array.jsonl": json.dumps(ROWS, indent=1),
    "lines.json": JSON_LINES,
    "wrapped.json": json.dumps({"version": 1, "names": ["a"], "data": ROWS}),
    "wrapped-indented.json": json.dumps({"data": ROWS}, indent=2),
    "pandas.json": FRAME.to_json(),
    "pandas-table.json": FRAME.to_json(orient="table"),
    "columns.json": json.dumps(FRAME.to_dict("list")),
    "fasttext.txt": FASTTEXT,
    "fasttext.train": "\ufeff\r\n__label__shipping\tcrème, late\r\n\r\n paid twice __label__007",
    "label-last.txt": "crème, late __label__shipping\npaid twice __label__007\n",
    "a.csv.gz": gzip.compress(CSV[:20]) + gzip.compress(CSV[20:]),
    "a.GZ": gzip.compress(CSV),
    "a.tsv.bz2": bz2.compress(FRAME.to_csv(sep="\t").encode()),
    "a.jsonl.xz": lzma.compress(JSON_LINES),
    "a.json.gz": gzip.compress(json.dumps(ROWS).encode()),
    "a.jsonl.zst": pa.compress(JSON_LINES, "zstd", asbytes=True),
    "fasttext.txt.gz": gzip.compress(FASTTEXT.encode()),
    "a.parquet.gz": gzip.compress(FRAME.to_parquet()),
    "a.parquet.gzip": FRAME.to_parquet(compression="gzip"),
    "a.zip": zipped({"d/": "", "d/a.jsonl": JSON_LINES, "__MACOSX/d/._a": "x", ".DS_Store": ""}),
}


@pytest.mark.parametrize("name", LAYOUTS)
def test_each_layout_gives_the_same_columns(read, name):
    assert read(name, LAYOUTS[name]) == COLUMNS


def test_a_single_object_is_a_row(read):
    row = {"text": "a", "label": "x", "answers": [{"text": "b"}]}
    assert read("a.json", json.dumps(row)) == read("b.json", json.dumps(row, indent=1))
    assert read("a.json", json.dumps(row)) == [["a"], ["x"]]


def test_fasttext_lines_may_have_several_labels_or_none(read):
    content = "no label\n__label__a __label__b both\n__label__a\n"
    assert read("a.txt", content) == [["no label", "both", ""], ["", '["a", "b"]', "a"]]


def test_a_table_that_holds_fasttext_labels_is_still_a_table(read):
    expected = [["a", "b"], ["__label__x", "__label__y"]]
    assert read("a.tsv", "label\ttext\n__label__x\ta\n__label__y\tb\n") == expected
    assert read("a.csv", "label,text\n__label__x,a\n__label__y,b\n") == expected
    assert read("b.tsv", "__label__x\ta\n__label__y\tb\n", ["2", "1"], header=False) == expected


def test_a_text_file_holds_lines_unless_they_have_labels(tmp_path):
    files = {"a.txt": b"a\n", "a.TXT.gz": gzip.compress(b"a\n"), "b.txt": FASTTEXT.encode()}
    for name, content in (files | {"a.csv": b"a\n"}).items():
        (tmp_path / name).write_bytes(content)
    assert {path.name for path in tmp_path.iterdir() if holds_lines(path)} == {"a.txt", "a.TXT.gz"}
    with open_lines(open_bytes(tmp_path / "a.TXT.gz")) as table:
        assert list(table.records) == [(1, ["a"])]


@pytest.mark.parametrize("name", [name for name in LAYOUTS if name.startswith("a.")])
def test_a_compressed_file_that_is_cut_short_is_refused_before_any_row(tmp_path, name):
    (tmp_path / name).write_bytes(LAYOUTS[name][:-6])
    with pytest.raises(InputError, match="is damaged"):
        open_table(tmp_path / name, ["text"], TableFormat())


def test_a_zip_of_several_files_is_not_guessed_at(read):
    with pytest.raises(InputError, match=r"holds 2 files.*Unpack"):
        read("a.zip", zipped({"train.csv": CSV, "test.csv": CSV}))


NESTED = [
    {"data": {"text": "a", "v1.0": {"n": 7.0}}, "notes": [{"tags": ["x", "y"]}]},
    {"data": {"text": "b", "v1.0": None}, "notes": []},
    {"data": None, "notes": [{"tags": ["z"]}]},
]
AS_TEXT = pd.DataFrame(NESTED).map(json.dumps)
NESTED_FILES = {
    "a.json": json.dumps(NESTED),
    "a.jsonl": "\n".join(map(json.dumps, NESTED)),
    "a.parquet": pd.DataFrame(NESTED).to_parquet(),
    "a.csv": AS_TEXT.to_csv(index=False),
}


@pytest.mark.parametrize("name", NESTED_FILES)
def test_a_dotted_name_reaches_a_nested_field(read, name):
    fields = {
        "data.text": ["a", "b", ""],
        "Data.TEXT ": ["a", "b", ""],
        "data.v1.0.n": ["7", "", ""],
        "notes.0.tags": ['["x", "y"]', "", '["z"]'],
        "notes.0.tags.1": ["y", "", ""],
    }
    for field, expected in fields.items():
        assert read(name, NESTED_FILES[name], [field]) == [expected]
    with pytest.raises(InputError, match=r"No row .* 'data.txt'.*has data.text, data.v1.0"):
        read(name, NESTED_FILES[name], ["data.txt"])


def test_a_column_with_a_dot_in_its_name_comes_first(read):
    content = '{"data": {"text": "inner"}, "data.text": "flat"}'
    assert read("a.jsonl", content, ["data.text"]) == [["flat"]]


@pytest.fixture
def folder(tmp_path):
    def folder(files):
        for name, content in files.items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content)
        return read_columns(tmp_path, ["text", "label"], TableFormat())

    return folder


def test_a_folder_for_each_class(folder, capsys):
    texts = {"b é/2": b"\xef\xbb\xbftwo\nlines\r\n", "007/1.txt": b"one", "b é/3.txt": b""}
    litter = {".DS_Store": b"\xff", "007/Thumbs.db": b"\xff", ".git/a/b": b"", "README": b"x"}
    found = folder(texts | litter)
    assert found.values == [["one", "two\nlines", ""], ["007", "b é", "b é"]]
    assert f"row {found.lines[1]}" == "row 2 (b é/2)"
    assert "README" in capsys.readouterr().err


def test_a_folder_of_files_alone_has_no_labels(folder):
    assert folder({"b.txt": b"two", "a.txt": b"one"}).values == [["one", "two"], ["", ""]]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"train/pos/1.txt": b"a", "test/pos/1.txt": b"a"}, "holds the folder pos"),
        ({"part-0.parquet": b""}, "part-0.parquet is not a plain text"),
        ({"a/1.txt": b"\xe8"}, r"1\.txt is not utf-8.*--encoding"),
    ],
)
def test_another_kind_of_folder_is_refused(folder, files, message):
    with pytest.raises(InputError, match=message):
        folder(files)
