"""Welch's t-test of the proposed models against the best baseline, as in GAINER §5.3.3."""

from collections.abc import Collection, Sequence

from gainer_cli.reports.report import Cell, Comparison, Spread


def welch_p(first: Spread, second: Spread) -> float | None:
    """Two-sided. None where a side has one sample or neither varies, so that there is no test."""
    if first.deviation is None or second.deviation is None:
        return None
    # scipy.stats takes a second to import, which a finished table should not wait for.
    from scipy.special import stdtr

    a, b = first.deviation**2 / first.n, second.deviation**2 / second.n
    if a + b == 0:
        return None
    freedom = (a + b) ** 2 / (a**2 / (first.n - 1) + b**2 / (second.n - 1))
    return float(2 * stdtr(freedom, -abs(first.centre - second.centre) / (a + b) ** 0.5))


def compare(
    cells: Sequence[Cell], proposed: Collection[str], baselines: Collection[str]
) -> list[Comparison]:
    """In each column, the best baseline is the one with the highest measured accuracy."""
    scored = [(c, spread) for c in cells if c.measure == "accuracy" and (spread := c.spread)]
    comparisons = []
    for cell, ours in scored:
        rivals = [(c, its) for c, its in scored if c.column == cell.column and c.row in baselines]
        if cell.row in proposed and rivals:
            best, theirs = max(rivals, key=lambda rival: rival[1].centre)
            test = (ours.centre - theirs.centre, welch_p(ours, theirs))
            marks = (cell.summarised or best.summarised, cell.outdated or best.outdated)
            comparisons.append(Comparison(cell.row, cell.column, best.row, *test, *marks))
    return comparisons
