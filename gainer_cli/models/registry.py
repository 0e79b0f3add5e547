"""Finds a model from its file in `conf/model/`, which is the one list of models."""

import inspect
from dataclasses import make_dataclass
from functools import cache
from importlib import import_module
from pathlib import Path
from typing import Any

from gainer_cli.config.schema import ModelConfig, Section
from gainer_cli.config.validation import validate
from gainer_cli.errors import InputError
from gainer_cli.models.base import Model, Setup

MODELS = Path(__file__).parent
NODE_NETWORKS = "nodes."
HOSTS = {
    "word": "hosts.word_graph:WordGraphClassifier",
    "node": "hosts.node_graph:NodeClassifier",
    "corpus": "hosts.node_graph:NodeClassifier",
    "subgraph": "hosts.subgraph_graph:DocumentClassifier",
}


def create(setup: Setup) -> Model:
    config = setup.config.model
    model_type, settings = _find(config.source), checked_settings(config)
    if config.source.startswith(NODE_NETWORKS):
        return _find(HOSTS[config.graph])(setup, model_type, settings)
    return model_type(setup, **settings)


def checked_settings(config: ModelConfig) -> dict[str, Any]:
    """The settings, held to the annotations of the model's constructor."""
    return dict(vars(validate(_schema(config.source), config.settings, prefix="model.")))


def modules_of(config: ModelConfig) -> list[str]:
    """The modules that `create` imports by name: the model's, and its host's if it has one."""
    hosted = config.source.startswith(NODE_NETWORKS)
    return [
        _module(source) for source in [config.source, *([HOSTS[config.graph]] if hosted else [])]
    ]


def _module(source: str) -> str:
    module = source.partition(":")[0]
    path = MODELS / f"{module.replace('.', '/')}.py"
    if not path.is_file():
        raise InputError(f"There is no model file {path}. Check `source` in the model's config.")
    return f"gainer_cli.models.{module}"


def _find(source: str) -> Any:
    found = getattr(import_module(_module(source)), source.partition(":")[2], None)
    if found is None:
        raise InputError(f"There is no model class {source}. Check `source` in the model's config.")
    return found


@cache
def _schema(source: str) -> type:
    parameters = inspect.signature(_find(source), eval_str=True).parameters.values()
    settings = [(p.name, p.annotation) for p in parameters if p.kind is p.KEYWORD_ONLY]
    return make_dataclass("Settings", settings, bases=(Section,))
