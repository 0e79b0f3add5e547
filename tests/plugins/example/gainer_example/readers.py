from pathlib import Path

from gainer_cli.datasets.dataset import Dataset


def read_colon_lines(file: Path) -> Dataset:
    rows = [line.split(":", 1) for line in file.read_text(encoding="utf-8").splitlines()]
    return Dataset.with_names([label for label, _ in rows], texts=[text for _, text in rows])
