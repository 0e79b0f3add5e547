"""Welch's t-test of the proposed models against the best baseline, as in GAINER §5.3.3,
and the paired t-test, which uses that two models share each seed's split."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from gainer_cli.reports.report import TESTED, Cell, Comparison, Paired, Spread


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


def paired_test(first: Sequence[float], second: Sequence[float], comparisons: int) -> Paired | None:
    """Return None unless there are two or more pairs, whose differences vary."""
    if len(first) != len(second) or len(first) < 2:
        return None
    gaps = Spread.of([a - b for a, b in zip(first, second, strict=True)])
    if not gaps.deviation or gaps.deviation < 1e-12:
        return None
    from scipy.special import stdtr, stdtrit

    error, freedom = gaps.deviation / gaps.n**0.5, gaps.n - 1
    reach = error * float(stdtrit(freedom, 1 - 0.025 / comparisons))
    p_value = min(1.0, comparisons * 2 * float(stdtr(freedom, -abs(gaps.centre) / error)))
    return Paired(gaps.centre, [gaps.centre - reach, gaps.centre + reach], p_value, gaps.n)


def compare(
    cells: Sequence[Cell], proposed: Collection[str], baselines: Collection[str]
) -> list[Comparison]:
    """In each column, the best baseline is the one with the highest measured accuracy."""
    scored = [(c, spread) for c in cells if c.measure in TESTED and (spread := c.spread)]
    comparisons, pairs = [], []
    for cell, ours in scored:
        rivals = [
            (c, its)
            for c, its in scored
            if (c.column, c.measure) == (cell.column, cell.measure) and c.row in baselines
        ]
        if cell.row in proposed and rivals:
            best, theirs = max(rivals, key=lambda rival: rival[1].centre)
            test = (ours.centre - theirs.centre, welch_p(ours, theirs))
            outdated = cell.outdated or best.outdated
            comparisons.append(Comparison(cell.row, cell.column, best.row, *test, outdated))
            pairs.append((cell.samples, best.samples) if cell.seeds == best.seeds else ((), ()))
    return [
        replace(each, paired=paired_test(*samples, len(pairs)))
        for each, samples in zip(comparisons, pairs, strict=True)
    ]
