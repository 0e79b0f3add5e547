import io
import zipfile

import openpyxl
import pytest

from gainer_cli.errors import InputError
from gainer_cli.tables.reading import open_table, read_columns
from gainer_cli.tables.specs import TableFormat

HEADER = ["text", "label"]
MONTHS = {
    "Notes": [["Read me"]],
    "January": [HEADER, ["a", "x"]],
    "Empty": [],
    "February": [["Export"], ["Label", "by", "TEXT"], ["y", "me", "b"]],
    "Old": [HEADER, ["c", "z"]],
}


def workbook(sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title == "Old" else "visible"
        for row in rows:
            sheet.append(row)
    return book


@pytest.fixture
def path(tmp_path):
    return tmp_path / "a.xlsx"


def read(path, wanted=HEADER, **options):
    return read_columns(path, wanted, TableFormat(**options)).values


def test_every_sheet_with_the_columns_is_read_and_the_others_are_named(path, capsys):
    workbook(MONTHS).save(path)
    with open_table(path, HEADER, TableFormat()) as table:
        assert table.columns == ["text", "label", "by"]
        lines, rows = zip(*table.records, strict=True)
    assert rows == (["a", "x", ""], ["b", "y", "me"])
    assert f"row {lines[1]}" == "row 3 of sheet 'February'"
    said = capsys.readouterr().err
    assert "sheets 'January', 'February'" in said and "left out 'Notes', 'Old'" in said


@pytest.mark.parametrize(("sheet", "text"), [("february", "b"), ("2", "a"), ("Old", "c")])
def test_a_sheet_is_picked_by_name_or_number(path, capsys, sheet, text):
    workbook(MONTHS).save(path)
    assert read(path, sheet=sheet)[0] == [text] and capsys.readouterr().err == ""


def test_an_unknown_sheet_lists_the_others(path):
    workbook(MONTHS).save(path)
    with pytest.raises(InputError, match=r"no sheet 'March'.*'January'"):
        read(path, sheet="March")


def test_numbered_columns_join_only_sheets_with_the_same_header(path, capsys):
    workbook({"A": [HEADER, ["a"]], "B": [HEADER[::-1], ["x"]], "C": [HEADER, ["c"]]}).save(path)
    assert read(path, ["1"]) == [["a", "c"]] and "left out 'B'" in capsys.readouterr().err
    assert read(path, ["1"], header=False) == [["text", "a"]]
    assert "left out 'B', 'C'" in capsys.readouterr().err


def test_a_table_far_down_its_sheet_is_found(path):
    workbook({"A": [*[[]] * 250, HEADER, ["a", "x"]]}).save(path)
    assert read_columns(path, HEADER, TableFormat()).lines == [252]


def test_a_merged_cell_covers_all_its_rows(path):
    book = workbook({"A": [["Title"], HEADER, ["a", "x"], ["b"], [], ["c"], ["d"], ["e", "y"]]})
    for cells in ("A1:B1", "B3:B6", "B8:C20"):
        book["A"].merge_cells(cells)
    book.save(path)
    assert read(path) == [list("abcde"), ["x", "x", "x", "", "y"]]


def test_an_error_value_is_no_class(path, capsys):
    book = workbook({"A": [HEADER, ["a", "#N/A"], ["b", "#REF!"], ["c", "#N/A"]]})
    book["A"]["B4"].data_type = "s"
    book.save(path)
    assert read(path)[1] == ["", "", "#N/A"]
    assert "2 error value(s)" in (said := capsys.readouterr().err) and "cell B2" in said


def test_a_formula_needs_its_stored_value_only_in_a_wanted_column(path):
    content = io.BytesIO()
    workbook({"A": [HEADER, ["a", "=C2"], ["b", "=C3"]]}).save(content)
    path.write_bytes(content.getvalue())
    assert read(path, ["text"]) == [["a", "b"]]
    with pytest.raises(InputError, match=r"sheet 'A', cell B2 is a formula.*save it again"):
        read(path)
    with zipfile.ZipFile(content) as before, zipfile.ZipFile(path, "w") as after:
        for name in before.namelist():
            xml = before.read(name).replace(b"<v />", b"<v></v>").replace(b"<v/>", b"<v></v>")
            xml = xml.replace(b'"B2"><f>C2</f><v>', b'"B2" t="str"><f>C2</f><v>x')
            after.writestr(name, xml.replace(b'"B3"><f>', b'"B3" t="str"><f>'))
    assert read(path) == [["a", "b"], ["x", ""]]


def test_escaped_cells_come_back_from_a_workbook_too(path):
    workbook({"A": [["text", "suggested"], ["'=a", "x"]]}).save(path)
    assert read(path, ["text"]) == [["=a"]]
