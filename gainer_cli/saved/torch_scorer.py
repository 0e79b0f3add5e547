"""The scorers of the saved models that the runtime cannot run alone."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from gainer_cli.config.schema import RunConfig
from gainer_cli.models import registry
from gainer_cli.models.base import Model, Setup
from gainer_cli.models.parts import Parts
from gainer_cli.runtime.answering import Answering
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.classifier import SCORER, columns_of
from gainer_cli.runtime.columns import Column
from gainer_cli.runtime.scores import Scorer, Scores
from gainer_cli.runtime.text_scorer import TextScorer
from gainer_cli.saved.about import About
from gainer_cli.saved.remembered import Remembered
from gainer_cli.saved.settings import read_settings
from gainer_cli.tasks.registry import task_type
from gainer_cli.threads import one_at_a_time


@dataclass(frozen=True)
class TrainedModel:
    """Holds all that is needed to make the model again, on its own parts or on changed ones."""

    config: RunConfig
    classes: int
    parts: Parts
    learnt: Bundle

    def model(self) -> Model:
        model = registry.create(Setup(self.config, self.classes, self.parts))
        model.load(self.learnt)
        return model


class ModelScorer:
    def __init__(self, trained: TrainedModel) -> None:
        self._model = trained.model()
        self._to_items = task_type(trained.config.task).new_items(trained.config, trained.parts)

    def score(self, texts: Sequence[str], explain: bool = False) -> Scores:
        return self._model.score(self._to_items(list(texts)), explain)


@dataclass(frozen=True)
class _InTurn:
    """torch's encoders and networks serve one thread at a time."""

    scorer: Scorer[Any]

    @property
    def other_columns(self) -> list[Column]:
        return columns_of(self.scorer)

    def score(self, rows: Any, explain: bool = False) -> Scores:
        with one_at_a_time():
            return self.scorer.score(rows, explain)


def torch_scorer(
    bundle: Bundle, about: About, answering: Answering, remembered: Remembered
) -> Scorer[Any]:
    parts = Parts({name: bundle.child(f"parts/{name}") for name in about.parts})
    with one_at_a_time():
        if bundle.has(SCORER):
            return _InTurn(TextScorer.read(bundle.child(SCORER), parts.encoder("cpu")))
        config = replace(read_settings(about.config), device="cpu", engine="torch")
        trained = TrainedModel(config, len(answering.classes), parts, bundle.child("model"))
        if about.task != "tag":
            return _InTurn(ModelScorer(trained))
        from gainer_cli.saved.node_scorer import NodeScorer

        labels, trims_mail = np.asarray(remembered.labels), bool(answering.trims_mail)
        return _InTurn(NodeScorer(trained, about, answering.classes, labels, trims_mail))
