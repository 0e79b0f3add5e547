"""What the two estimators share: their settings, their fit, their folder and their pickle."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils.validation import check_is_fitted

from gainer_cli.artifacts.atomic import temporary_folder
from gainer_cli.config.overrides import parse, quoted
from gainer_cli.config.precedence import OwnData
from gainer_cli.config.workspace import Endpoint, Workspace
from gainer_cli.datasets.arrays import row_weights
from gainer_cli.datasets.dataset import Dataset
from gainer_cli.datasets.own_arrays import Targets, value_of
from gainer_cli.datasets.spellings import spelling
from gainer_cli.errors import InputError
from gainer_cli.fitting.auditing import audit
from gainer_cli.fitting.config import DEFAULT_MODEL, FitConfig
from gainer_cli.fitting.fit import fit
from gainer_cli.predicting.answerer import Answerer
from gainer_cli.runtime.rows import as_texts
from gainer_cli.saved.folder import check_destination, write_files
from gainer_cli.saved.model import SavedModel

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

    def save(self, folder: str | Path) -> None:
        """Write the model to a folder that `load` and every command can open."""
        check_is_fitted(self)
        check_destination(Path(folder))
        write_files(self._saved.files, Path(folder))

    @contextmanager
    def _config(self, dataset: Dataset, llm: Endpoint | None = None) -> Iterator[FitConfig]:
        """Yield the config. Without `outputs`, the artifacts last only as long as the block."""
        settings = self._settings(dataset)
        with nullcontext(Path(self.outputs)) if self.outputs else temporary_folder() as outputs:
            own: OwnData = "graph" if dataset.ids else "texts"
            yield FitConfig.of(settings, Workspace(outputs, llm=llm), own, quiet=True)

    def _settings(self, dataset: Dataset) -> list[str]:
        if isinstance(self.overrides, str):
            raise InputError(f"overrides is one string. Pass a list: {self.overrides.split()}.")
        # The default model is left out, so that it yields to a preset's.
        model = None if self.model == DEFAULT_MODEL else self.model
        named = {"model": model, "preset": self.preset, "encoder": self.encoder}
        settings = [quoted(key, str(value)) for key, value in named.items() if value]
        return [*settings, f"seed={self.seed}", *self.overrides]

    def _fit(
        self, dataset: Dataset, precision: float | None = None, reject: float | None = None
    ) -> Self:
        with self._config(dataset) as config:
            result = fit(dataset, config.promising(precision, reject))
        self._adopt(result.model, {"overview": result.overview and asdict(result.overview)})
        if result.assessment:
            tested = result.assessment.tested.take(np.argsort(result.assessment.tested.rows))
            scores: Any = tested.scores
            labels = [value_of(dataset.names_at(row), dataset) for row in tested.rows]
            answers = pd.DataFrame(self._answerer().answer(scores)).to_dict("list")
            self.held_back_ = by_position(tested.rows, {"label": labels} | answers)
            self.held_back_proba_ = self._answerer().predict_proba(scores)
        return self

    def _audit(self, dataset: Dataset, n: int | None) -> pd.DataFrame:
        with self._config(dataset) as config:
            found = audit(dataset, config, require_count(n))
        columns = {
            "label": [value_of(dataset.names_at(row), dataset) for row in found.rows],
            "suggested": [value_of(names, dataset) for names in found.suggested],
            "doubt": found.doubt,
            "nearest": found.nearby.listed(found.rows) if found.nearby else [[]] * len(found.rows),
        }
        frame = by_position(found.rows, columns)
        frame.attrs = found.summary() | {"conflicts": found.conflicts}
        return frame

    def _accuracy(self, rows: Any, y: Any, sample_weight: Any) -> float:
        answers = self._answerer().answer(rows, precision=0)
        predicted = [row.get("guess", row["predicted"]) for row in answers]
        labels, key = Targets.of(y, len(predicted)).labels.rows, cache(spelling)

        def classes(names: Any) -> set[str]:
            texts = as_texts(names if isinstance(names, list) else [names])
            return set(texts if self.exact_labels else map(key, texts))

        pairs = list(zip(labels, predicted, strict=True))
        counted = row_weights(sample_weight, len(pairs)) * [None not in pair for pair in pairs]
        if not counted.any():
            raise InputError("y has no label of a text to score against.")
        return float(np.average([classes(a) == classes(b) for a, b in pairs], weights=counted))

    @classmethod
    def _loaded(cls, saved: SavedModel, **parameters: object) -> Self:
        """Return an estimator with the settings that the model was fitted with."""
        typed, own = parse(saved.about.overrides), {"model", "preset", "encoder", "seed"}
        loaded = cls(
            model=typed.get("model", DEFAULT_MODEL),
            preset=typed.get("preset"),
            encoder=typed.get("encoder"),
            seed=saved.about.config["seed"],
            overrides=tuple(
                each for each in saved.about.overrides if own.isdisjoint(parse([each]))
            ),
            exact_labels=len(set(map(spelling, saved.classes))) < len(saved.classes),
            **parameters,
        )
        return loaded._adopt(saved, {})

    def _adopt(self, saved: SavedModel, of_the_fit: Mapping[str, object]) -> Self:
        self._saved, self.validation_ = saved, saved.validation
        self.classes_ = Answerer(saved).classes_
        for name in OF_THE_FIT:
            setattr(self, f"{name}_", of_the_fit.get(name))
        return self

    def _answerer(self) -> Answerer:
        check_is_fitted(self)
        return Answerer(self._saved)

    def __getstate__(self) -> dict[str, Any]:
        """Return plain values and the model's files, which every later release can open."""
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


def by_position(rows: np.ndarray, columns: Mapping[str, object]) -> pd.DataFrame:
    return pd.DataFrame(columns, pd.Index(rows, np.int64, name="position"))


def require_count(n: int | None) -> int | None:
    if n is not None and not (isinstance(n, int | np.integer) and n > 0):
        raise InputError(f"n is {n!r}. Give a whole number of 1 or more.")
    return n
