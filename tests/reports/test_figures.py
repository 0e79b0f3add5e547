"""What is drawn is read back from the figure before it is saved."""

import pytest
from matplotlib.figure import Figure

from gainer_cli.reports.figures import draw
from gainer_cli.reports.report import Cell, Plot, Report


@pytest.fixture
def drawn(monkeypatch, tmp_path):
    def drawn(cells, plot):
        figures = []
        monkeypatch.setattr(Figure, "savefig", lambda figure, *_, **__: figures.append(figure))
        draw(Report("mine", "Mine", cells, plot=plot), [tmp_path / "mine.png"])
        return figures[0].axes[0]

    return drawn


def test_a_line_has_its_band_and_skips_what_has_not_run(drawn):
    cells = [
        Cell("SGR", "b", "accuracy", (0.7, 0.8, 0.9), x=4),
        Cell("SGR", "a", "accuracy", (0.5, 0.5), x=1),
        Cell("NGR", "any", "accuracy", reason="not run"),
    ]
    axes = drawn(cells, Plot("lines", "Size", log_x=True))
    (line,) = axes.lines
    assert line.get_xydata().ravel().tolist() == pytest.approx([1, 50, 4, 80])
    band = axes.collections[0].get_paths()[0].vertices
    assert band[band[:, 0] == 4, 1].max() == pytest.approx(90)
    assert (axes.get_xlabel(), axes.get_ylabel()) == ("Size", "Accuracy (%)")


def test_a_scatter_puts_the_time_across_and_one_slow_start_does_not_move_it(drawn):
    cells = [Cell("SGR", "A", "accuracy", (0.8,)), Cell("SGR", "A", "fit_seconds", (9.0, 3.0, 2.9))]
    axes = drawn(cells, Plot("scatter"))
    assert axes.lines[0].get_xydata().tolist() == [[3, 80]]
    assert axes.get_xlabel() == "Median training time (s)"
