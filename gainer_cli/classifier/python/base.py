"""The life of an estimator: its settings, its fit, its folder and its pickle."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from gainer_cli.artifacts.atomic import temporary_folder
from gainer_cli.classifier import auditing, fitting
from gainer_cli.classifier.assessment import Assessment
from gainer_cli.classifier.model_folder import read_files
from gainer_cli.classifier.python.answers import Answerer, by_position, held_back, value_of
from gainer_cli.classifier.python.columns import label_names, row_weights, tags_in
from gainer_cli.classifier.python.table import TrainingTable
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.classifier.torch_scorer import one_at_a_time
from gainer_cli.config.overrides import parse, quoted
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.spellings import spelling
from gainer_cli.datasets.tags import without_error_tags
from gainer_cli.errors import InputError
from gainer_cli.runtime.answering import DECIMALS, TagAnswering

# What a fit leaves beside the saved model. After `load`, each is None.
OF_THE_FIT = ("overview", "held_back", "held_back_proba")


class Estimator(BaseEstimator):  # type: ignore[misc]
    model: str
    preset: str | None
    encoder: str | None
    seed: int
    overrides: Sequence[str]
    outputs: str | Path | None
    exact_labels: bool
    overview_: dict[str, Any] | None
    held_back_: pd.DataFrame | None
    held_back_proba_: np.ndarray | None

    def save(self, folder: str | Path) -> None:
        check_is_fitted(self)
        self._saved.save(Path(folder))

    @contextmanager
    def _working_on(self, table: TrainingTable) -> Iterator[tuple[list[str], Workspace, Path]]:
        """The settings, the workspace, and a folder that lasts as long."""
        settings = self._settings(table)
        with one_at_a_time(), temporary_folder() as scratch:
            outputs, data = Path(self.outputs or scratch / "outputs"), table.written_to(scratch)
            yield settings, Workspace(outputs, user_data=data), scratch

    def _settings(self, table: TrainingTable) -> list[str]:
        if isinstance(self.overrides, str):
            raise InputError(f"overrides is one string. Pass a list: {self.overrides.split()}.")
        # Left out, the default model yields to a preset's.
        model = None if self.model == fitting.DEFAULT_MODEL else self.model
        named = {"model": model, "preset": self.preset, "encoder": self.encoder}
        settings = [quoted(key, str(value)) for key, value in named.items() if value]
        return [*settings, f"seed={self.seed}", *self.overrides]

    def _fit(self, table: TrainingTable) -> Self:
        assessments: list[Assessment] = []
        options = fitting.FitOptions(lambda _: None, table.values, columns=table.matrix_columns)
        with self._working_on(table) as (settings, workspace, scratch):
            options = replace(options, assessed=assessments.append)
            result = fitting.fit(settings, workspace, scratch / "model", options)
            self._adopt(SavedModel(read_files(scratch / "model")), {"overview": result["overview"]})
        for each in assessments:
            self.held_back_, self.held_back_proba_ = held_back(each.tested, self._saved, table)
        return self

    def _audit(self, table: TrainingTable, n: int | None) -> pd.DataFrame:
        with self._working_on(table) as (settings, workspace, _):
            found = auditing.doubts(settings, workspace, require_count(n), lambda _: None)
            dataset, rows = found.dataset, found.rows
            columns = {
                "label": [value_of(dataset.names_at(row), table) for row in rows],
                "suggested": [value_of(names, table) for names in found.suggested],
                "doubt": found.doubt.round(DECIMALS),
                "nearest": found.nearby.listed(rows) if found.nearby else [[] for _ in rows],
            }
        frame = by_position(rows, columns)
        frame.attrs = found.summary() | {"conflicts": found.conflicts}
        return frame

    def _accuracy(self, rows: Any, y: Any, sample_weight: Any) -> float:
        answers = self._answerer().answer(rows)
        tags = tags_in(y)[0] if isinstance(self._saved.answering, TagAnswering) else None
        labels = [each and label_names(each) for each in tags] if tags else None
        labels = labels or [[name] if name.strip() else None for name in label_names(y)]
        if len(labels) != len(answers):
            raise InputError(f"X has {len(answers):,} texts and y has {len(labels):,} labels.")
        predicted = [row["predicted"] for row in answers]
        given = [label_names(each if isinstance(each, list) else [each]) for each in predicted]
        key = str if self.exact_labels else cache(spelling)
        labels = list(map(without_error_tags, labels))
        right = [
            set(map(key, a or ())) == set(map(key, b)) for a, b in zip(labels, given, strict=True)
        ]
        scored = [a is not None and b is not None for a, b in zip(labels, predicted, strict=True)]
        counted = np.array(scored) * row_weights(sample_weight, len(labels))
        if not counted.any():
            raise InputError("y has no label of a text to score against.")
        return float(np.average(right, weights=counted))

    @staticmethod
    def _parameters_of(saved: SavedModel) -> dict[str, Any]:
        about, own = saved.about, {"model", "preset", "encoder", "seed"}
        typed = parse(about.overrides)
        return {
            "model": typed.get("model", fitting.DEFAULT_MODEL),
            "preset": typed.get("preset"),
            "encoder": typed.get("encoder"),
            "seed": about.config["seed"],
            "exact_labels": len(set(map(spelling, saved.classes))) < len(saved.classes),
            "overrides": tuple(each for each in about.overrides if own.isdisjoint(parse([each]))),
        }

    def _adopt(self, saved: SavedModel, of_the_fit: Mapping[str, Any]) -> Self:
        self._saved, self.validation_ = saved, saved.validation
        self.classes_ = Answerer(saved).classes_
        for name in OF_THE_FIT:
            setattr(self, f"{name}_", of_the_fit.get(name))
        return self

    def _answerer(self) -> Answerer:
        check_is_fitted(self)
        return Answerer(self._saved)

    def __getstate__(self) -> dict[str, Any]:
        """The model's files, which every later release can open."""
        files = self._saved.files if hasattr(self, "_saved") else {}
        state = {name: getattr(self, f"{name}_", None) for name in OF_THE_FIT}
        if state["held_back"] is not None:
            state["held_back"] = state["held_back"].reset_index().to_dict("list")
        return state | {"params": self.get_params(), "files": files}

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__init__(**state["params"])  # type: ignore[misc]
        if state["files"]:
            self._adopt(SavedModel(state["files"]), state)
        if state.get("held_back"):
            self.held_back_ = pd.DataFrame(state["held_back"]).set_index("position")


def require_count(n: int | None) -> int | None:
    if n is not None and not (isinstance(n, int | np.integer) and n > 0):
        raise InputError(f"n is {n!r}. Give a whole number of 1 or more.")
    return n
