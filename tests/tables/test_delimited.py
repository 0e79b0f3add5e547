import tracemalloc

import pytest

from gainer_cli.errors import InputError
from gainer_cli.tables.reading import open_table, read_columns
from gainer_cli.tables.specs import TableFormat

PLAIN = "text,label\nhello,NA\nbye,007\n"


@pytest.fixture
def read(tmp_path):
    def read(content, wanted=("text", "label"), **options):
        path = tmp_path / "my données, v=2.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_columns(path, wanted, TableFormat(**options))

    return read


SAME_TABLE = {
    "plain": (PLAIN, [2, 3]),
    "semicolons": (PLAIN.replace(",", ";"), [2, 3]),
    "tabs": (PLAIN.replace(",", "\t"), [2, 3]),
    "space after separators": ('"text", "label"\n"hello", "NA"\nbye, 007\n', [2, 3]),
    "crlf": (PLAIN.replace("\n", "\r\n"), [2, 3]),
    "cr": (PLAIN.replace("\n", "\r"), [2, 3]),
    "no final newline": (PLAIN.rstrip(), [2, 3]),
    "byte order mark": ('\ufeff"text","label"\n"hello","NA"\n"bye","007"\n', [2, 3]),
    "empty rows": ("\ntext,label\n,\nhello,NA\n\n  \nbye,007\n,,,\n", [4, 7]),
    "unnamed columns": (",text,label,,\n0,hello,NA,,note\n1,bye,007,,\n", [2, 3]),
    "trailing separators": ("text,label\nhello,NA,\nbye,007,\n", [2, 3]),
    "title": ("Tickets\n\n" + PLAIN, [4, 5]),
    "title with separators": ("Tickets, May; all\n" + PLAIN.replace(",", ";"), [3, 4]),
    "title like a column": ("Text,\n" + PLAIN, [3, 4]),
    "excel separator line": ("sep=|\n" + PLAIN.replace(",", "|"), [3, 4]),
    "letter case": (PLAIN.replace("text,label", " TEXT ,Label"), [2, 3]),
    "quoted line break": ('text,label,note\nhello,NA,"a\nb"\nbye,007\n', [2, 4]),
}


@pytest.mark.parametrize(("content", "lines"), SAME_TABLE.values(), ids=SAME_TABLE)
def test_how_a_file_was_saved_changes_nothing(read, content, lines):
    columns = read(content)
    assert (columns.values, columns.lines) == ([["hello", "bye"], ["NA", "007"]], lines)


@pytest.mark.parametrize(
    ("content", "wanted", "options", "expected"),
    [
        ("text;label\na, b, c;x\nd, e, f;y\n", ["text"], {}, ["a, b, c", "d, e, f"]),
        ('text\na, b\n\n""\n"c\nd"\ne; f\n', ["text"], {}, ["a, b", "", "c\nd", "e; f"]),
        ("text\na, b\nc, d\n", ["text"], {}, ["a, b", "c, d"]),
        ("text\na, b\nc\nd\n", ["1"], {}, ["a, b", "c", "d"]),
        ("Text\nid,text\n1,a\n2,b\n", ["text"], {}, ["a", "b"]),
        ("Links\nfrom,to\n1,2\n", ["2"], {}, ["2"]),
        ("2,1\na,b\n", ["1"], {}, ["b"]),
        ("text,Text\na,b\n", ["Text"], {}, ["b"]),
        ("text,label\n", ["text"], {}, []),
        ("text,label\na\n,x\n", ["label"], {}, ["", "x"]),
        ('text,label\n"Hi, Bob\nthanks",x\n', ["text"], {}, ["Hi, Bob\nthanks"]),
        ('text\tlabel\n5" disk\tx\n"a\nb"\ty\n', ["text"], {}, ['5" disk', "a\nb"]),
        ('text\tlabel\n"a\tx\nb"\ty\n', ["text"], {"quote": "none"}, ['"a', 'b"']),
        ("text|label\n'a|b'|x\n", ["text"], {"sep": "|", "quote": "'"}, ["a|b"]),
        ("a\tx\nb\ty\n", ["2"], {"sep": "\\t", "header": False}, ["x", "y"]),
        ("a, b\tx\nc, d\ty\n", ["1"], {"header": False}, ["a, b", "c, d"]),
        ("a\nb\nc,x\n", ["2"], {"header": False}, ["", "", "x"]),
        ("a, b\nc\nd\n", ["1"], {"header": False}, ["a, b", "c", "d"]),
        ("text\ncrème\n".encode("cp1252"), ["text"], {"encoding": "cp1252"}, ["crème"]),
        ("text\n中文\n".encode("utf-16"), ["text"], {"encoding": "utf-16"}, ["中文"]),
    ],
)
def test_cells_are_as_written(read, content, wanted, options, expected):
    assert read(content, wanted, **options).values == [expected]


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        ('text,label\na,x\n"b,y\nc,z\n', {}, "line 3: a quote.*--quote"),
        ('text,label\n"a,x\n"b",y\n', {}, "line 2: a quote.*--quote"),
        ('text\tlabel\n"Hi" she said\tx\n', {}, "line 2: a quote.*--quote"),
        ('text\tlabel\n"a\tx\nb\ty\nc 5"\tz\n', {}, "line 2: .* line 4.*--quote none"),
        ("text,label\na,x\nb, c,y\n", {}, "line 3: 3 cells.*--sep"),
        ("text,label,,\nb, c,y,,\n", {}, "line 2: 5 cells"),
        ("a,b;x\nc,d;y\n", {"header": False}, "commas and semicolons.*--sep"),
        ("Title\nbody;team\na;x\n", {}, "no column 'text'.*'body', 'team'"),
        ("Text,TEXT,label\na,b,x\n", {}, "2 columns named 'text'.*1 or 2"),
        ("text,label\ncrème,x\n".encode("cp1252"), {}, "--encoding"),
        (PLAIN.encode() + b"a,x\n" * 5000 + b"\xe8,x\n", {}, "--encoding"),
        (PLAIN.encode("utf-16-le"), {}, "--encoding"),
        (PLAIN, {"encoding": "klingon"}, "klingon.*--encoding"),
        (PLAIN, {"sep": "::"}, "--sep takes one character"),
        (PLAIN, {"sep": '"'}, "--sep and --quote"),
        ("", {}, "is empty"),
        ("\ufeff\n \n", {}, "is empty"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_doubtful_file_stops_with_cause_and_remedy(read, content, options, message):
    with pytest.raises(InputError, match=message):
        read(content, **options)


def test_a_stray_separator_is_caught_without_a_header(read):
    with pytest.raises(InputError, match="line 1: 3 cells"):
        read("a, b,x\nc,y\nd,z\n", ["1", "2"], header=False)


def test_a_cell_of_a_million_characters(read):
    text = "word word\n" * 100_000
    assert read(f'text,label\n"{text}",x\n').values == [[text], ["x"]]


def test_chunks_stream(tmp_path):
    path = tmp_path / "large.csv"
    path.write_text("text,label\n" + f"{'word ' * 200},x\n" * 5050)
    tracemalloc.start()
    with open_table(path, [], TableFormat()) as table:
        sizes = [len(chunk.rows) for chunk in table.chunks(100)]
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert sizes == [100] * 50 + [50]
    assert peak < path.stat().st_size / 5
