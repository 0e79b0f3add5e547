import csv
from pathlib import Path

import pytest

KEPT = [(2, name) for name in ("encoder", "tags", "svm", "graph")]
KEPT += [(3, name) for name in ("fast", "fast-tags", "rival-tags")]


@pytest.mark.parametrize(("version", "name"), KEPT)
def test_a_kept_model_predicts_what_it_did_when_saved(predict, version, name):
    folder = Path(__file__).parent / f"format-version-{version}"
    file = folder / f"{name}-predictions.csv"
    expected = list(csv.DictReader(file.read_text(encoding="utf-8").splitlines()))
    rows = predict(folder / name, file, *([] if name == "graph" else ["--reject", 0.1])).rows
    assert [row["predicted"] for row in rows] == [row["predicted"] for row in expected]

    def numbers(rows, column):
        """An empty text had a confidence before format version 4."""
        cells = (row.get(column, "") for row in rows if row.get("text") != "")
        return [float(n) for cell in cells for n in cell.split(";") if n]

    # Processors round 8-bit products differently, and familiarity moves in steps of one row.
    for column, margin in (("confidence", 5e-3), ("familiarity", 0.04)):
        assert numbers(rows, column) == pytest.approx(numbers(expected, column), abs=margin)
