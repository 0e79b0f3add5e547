import gzip

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gainer_cli.errors import InputError
from gainer_cli.text.vector_file import read_vectors

words = st.text("abé新'.#-7\u00a0\u0085", min_size=1, max_size=4)
numbers = st.floats(width=32, allow_nan=False, allow_infinity=False)
tables = st.dictionaries(words, st.lists(numbers, min_size=3, max_size=3), min_size=1, max_size=5)
ZIPPED = gzip.compress(b"".join(b"word%d 1 2\n" % i for i in range(200)), mtime=0)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("vectors")


@given(
    table=tables,
    header=st.booleans(),
    zipped=st.booleans(),
    gap=st.sampled_from([" ", "\t", "  "]),
    end=st.sampled_from(["\n", "\r\n", " \n", "\n\n"]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig"]),
)
def test_what_is_written_is_read_back(folder, table, header, zipped, gap, end, encoding):
    lines = [gap.join([word, *map(repr, vector)]) for word, vector in table.items()]
    content = end.join([f"{len(table)} 3"] * header + lines).encode(encoding)
    path = folder / ("v.txt.gz" if zipped else "v.txt")
    path.write_bytes(gzip.compress(content) if zipped else content)
    found, vectors = read_vectors(path)
    assert dict(zip(found, vectors.tolist(), strict=True)) == table


@given(content=st.binary(max_size=30) | st.text("ab 1.e-\n\tn", max_size=30).map(str.encode))
def test_any_bytes_give_finite_vectors_or_one_message(folder, content):
    (folder / "v.txt").write_bytes(content)
    try:
        found, vectors = read_vectors(folder / "v.txt")
    except InputError as error:
        assert "v.txt" in str(error)
    else:
        assert len(found) == len(vectors) and vectors.size and np.isfinite(vectors).all()


def test_the_first_spelling_is_kept_and_a_word_may_hold_spaces(tmp_path):
    (tmp_path / "v.txt").write_text("The 1 2\nthe 3 4\n. . . 5 6\n")
    found, vectors = read_vectors(tmp_path / "v.txt")
    assert (found, vectors.tolist()) == (["the", ". . ."], [[1, 2], [5, 6]])


@pytest.mark.parametrize("line", ["b 1", "b 1 2 3", "b 1e-05 2 3", "b 1 x", "b 1 nan", "1 2"])
def test_a_bad_line_is_named(tmp_path, line):
    (tmp_path / "v.txt").write_text(f"a 1 2\n{line}\n")
    with pytest.raises(InputError, match="line 2: expected a word and 2 numbers"):
        read_vectors(tmp_path / "v.txt")


@pytest.mark.parametrize(
    "content",
    [b"a 1 2", ZIPPED[:-40], ZIPPED[:10] + b"\xff" * 9 + ZIPPED[19:]],
    ids=["not gzip", "cut", "corrupt"],
)
def test_a_broken_archive_gives_one_message(tmp_path, content):
    (tmp_path / "v.gz").write_bytes(content)
    with pytest.raises(InputError, match="cut short"):
        read_vectors(tmp_path / "v.gz")
