import numpy as np
import pytest
from scipy import stats

from gainer_cli.reports.report import Cell, Spread
from gainer_cli.reports.significance import compare, welch_p


@pytest.mark.parametrize("seed", range(5))
def test_p_is_scipys(seed):
    rng = np.random.default_rng(seed)
    first, second = rng.normal(0, 1, 2 + seed).tolist(), rng.normal(seed, 3, 5).tolist()
    expected = stats.ttest_ind(first, second, equal_var=False).pvalue
    assert welch_p(Spread.of(first), Spread.of(second)) == pytest.approx(expected)


@pytest.mark.parametrize(("first", "second"), [([0.5], [0.1, 0.2]), ([0.5, 0.5], [0.4, 0.4])])
def test_without_spread_there_is_no_test(first, second):
    assert welch_p(Spread.of(first), Spread.of(second)) is None


def test_the_rival_is_the_best_measured_baseline_of_the_column():
    cells = [
        Cell("weak", "A", "accuracy", (0.1, 0.2)),
        Cell("strong", "A", "accuracy", (0.6, 0.8)),
        Cell("unrun", "A", "accuracy"),
        Cell("extra", "A", "accuracy", (0.9, 0.9)),
        Cell("weak", "B", "accuracy", (0.95, 0.99)),
        Cell("ours", "A", "accuracy", (0.5, 0.6)),
    ]
    (test,) = compare(cells, ["ours"], ["weak", "strong", "unrun"])
    assert (test.row, test.column, test.baseline) == ("ours", "A", "strong")
    assert test.difference == pytest.approx(-0.15)


@pytest.mark.parametrize(("seeds", "is_paired"), [((0, 1, 2), True), ((0, 1, 4), False)])
def test_only_cells_with_the_same_seeds_are_paired(seeds, is_paired):
    cells = [
        Cell("ours", "A", "accuracy", (0.5, 0.6, 0.9), seeds=(0, 1, 2), remark="3 of 5 seeds"),
        Cell("theirs", "A", "accuracy", (0.4, 0.4, 0.5), seeds=seeds),
    ]
    (test,) = compare(cells, ["ours"], ["theirs"])
    assert (test.paired is not None) == is_paired
