"""The life of an estimator: its settings, its fit, its folder and its pickle."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from gainer_cli.classifier import auditing, fitting
from gainer_cli.classifier.assessment import Assessment
from gainer_cli.classifier.model_folder import read_files
from gainer_cli.classifier.python.answers import Answerer, by_position, held_back, value_of
from gainer_cli.classifier.python.columns import joined, label_names, row_weights, tag_names
from gainer_cli.classifier.python.table import TrainingTable
from gainer_cli.classifier.saved_model import SavedModel
from gainer_cli.classifier.torch_scorer import one_at_a_time
from gainer_cli.config.overrides import parse, quoted
from gainer_cli.config.workspace import Workspace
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
        with one_at_a_time(), TemporaryDirectory(prefix="gainer-") as name:
            scratch = Path(name)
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
        options = fitting.FitOptions(lambda _: None, table.values, None, table.matrix_columns)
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
        predicted = [row["predicted"] for row in self._answerer().answer(rows)]
        if isinstance(self._saved.answering, TagAnswering):
            names, given = tag_names(y), list(map(joined, predicted))
        else:
            names, given = label_names(y), label_names(predicted)
        if len(names) != len(given):
            raise InputError(f"X has {len(given):,} texts and y has {len(names):,} labels.")
        labelled = np.array([bool(name.strip()) for name in names])
        counted = labelled * row_weights(sample_weight, len(names))
        if not counted.any():
            raise InputError("y has no label to score against.")
        return float(np.average(np.array(names) == np.array(given), weights=counted))

    @staticmethod
    def _parameters_of(saved: SavedModel) -> dict[str, Any]:
        about, own = saved.about, {"model", "preset", "encoder", "seed"}
        typed = parse(about.overrides)
        return {
            "model": typed.get("model", fitting.DEFAULT_MODEL),
            "preset": typed.get("preset"),
            "encoder": typed.get("encoder"),
            "seed": about.config["seed"],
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
