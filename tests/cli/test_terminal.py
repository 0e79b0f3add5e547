"""Users' texts reach the terminal as text, in whatever encoding it has."""

import os
import subprocess
import sys

import pytest

from gainer_cli.progress import printable

CODES = "\x1b]0;title\x07\x1b[2J\x9b"
SVM = ["--text", "text", "--label", "label", "model=tfidf-svm", "c=[1]", "pieces=false"]


def table(path, *labels):
    rows = [
        f"{word} {n * 3},{label}"
        for word, label in zip("abc", labels, strict=False)
        for n in "uvwxyz"
    ]
    path.write_text("\n".join(["text,label", *rows]), encoding="utf-8")
    return path


def test_only_control_characters_are_spelt_out():
    assert printable("é\t中\n\x1b[0m\r\u202e") == "é\t中\n\\x1b[0m\\r\\u202e"


def test_escape_codes_are_shown_in_tables_warnings_and_errors(command, tmp_path):
    file = table(tmp_path / "a.csv", f"a{CODES}", f"B{CODES} ")
    fitted = command("fit", file, *SVM, "-o", tmp_path / "model")
    refused = command("fit", table(file, f"a{CODES}"), *SVM, "-o", tmp_path / "model")
    assert (fitted.status, refused.status) == (0, 2)
    for shown in (fitted.out, fitted.err, refused.err):
        assert "\\x1b[2J" in shown and not {"\x1b", "\x07", "\x9b"} & set(shown)


@pytest.mark.parametrize("encoding", ["cp1252", "ascii"])
def test_output_survives_an_encoding_that_lacks_its_characters(encoding):
    script = """
from gainer_cli.cli import main, printing
def show():
    printing.table(["τ"], [["中文"]])
    spread = dict(mean=1, spearman_degree=None, spearman_two_hop=None, histogram={1: 5})
    printing.show_stage(dict(stage="compute-radius", cached=True, path="→", **spread))
main.app = show
main.main()
"""
    environment = os.environ | {"PYTHONIOENCODING": encoding}
    shown = subprocess.check_output([sys.executable, "-c", script], env=environment)
    assert b"\\u4e2d\\u6587" in shown and b"#####" in shown


def test_sheet_is_an_option(command, tmp_path):
    import openpyxl

    openpyxl.Workbook().save(tmp_path / "a.xlsx")
    result = command("preprocess", "--file", tmp_path / "a.xlsx", *SVM, "--sheet", "May")
    assert result.status == 2 and "no sheet 'May'" in result.err
