"""Welch's t-test of the proposed models against the best baseline, as in GAINER §5.3.3."""

from collections.abc import Collection, Sequence
from statistics import mean, variance

from gainer_cli.reports.report import Cell, Comparison


def welch_p(first: Sequence[float], second: Sequence[float]) -> float | None:
    """Two-sided. None where a side has one sample or neither varies, so that there is no test."""
    if min(len(first), len(second)) < 2:
        return None
    # scipy.stats takes a second to import, which a finished table should not wait for.
    from scipy.special import stdtr

    a, b = variance(first) / len(first), variance(second) / len(second)
    if a + b == 0:
        return None
    freedom = (a + b) ** 2 / (a**2 / (len(first) - 1) + b**2 / (len(second) - 1))
    return float(2 * stdtr(freedom, -abs(mean(first) - mean(second)) / (a + b) ** 0.5))


def compare(
    cells: Sequence[Cell], proposed: Collection[str], baselines: Collection[str]
) -> list[Comparison]:
    """In each column, the best baseline is the one with the highest measured accuracy."""
    scored = [cell for cell in cells if cell.measure == "accuracy" and cell.samples]
    comparisons = []
    for cell in scored:
        rivals = [
            other for other in scored if other.column == cell.column and other.row in baselines
        ]
        if cell.row in proposed and rivals:
            best = max(rivals, key=lambda rival: mean(rival.samples))
            difference = mean(cell.samples) - mean(best.samples)
            p = welch_p(cell.samples, best.samples)
            comparisons.append(Comparison(cell.row, cell.column, best.row, difference, p))
    return comparisons
