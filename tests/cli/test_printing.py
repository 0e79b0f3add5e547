from gainer_cli.cli import printing


def test_a_narrow_terminal_does_not_break_a_rows_name(monkeypatch, capsys):
    monkeypatch.setattr(printing.console, "_width", 80)
    columns = ["", "accuracy %", "macro F1 %", "rows", "accuracy, 95%", "macro F1, 95%"]
    scores = [90.5, 90.5, 600, "87.9 to 92.6", "88.1 to 92.5"]
    printing.table(columns, [["5-fold cross-validation", *scores]])
    assert "5-fold cross-validation" in capsys.readouterr().out
