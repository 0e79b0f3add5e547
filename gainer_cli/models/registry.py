"""Finds a model from its file in a `model/` config folder, which is the one list of models."""

import inspect
from dataclasses import make_dataclass
from functools import cache
from typing import Any

from gainer_cli.config.checking import validate
from gainer_cli.config.schema import ModelConfig, Section
from gainer_cli.config.sources import MODELS, NamedCode, find_source
from gainer_cli.errors import InputError
from gainer_cli.models.base import Model, Setup

NODE_NETWORKS = f"{MODELS}.nodes."
HOSTS = {
    "word": "hosts.word_graph:WordGraphClassifier",
    "node": "hosts.node_graph:NodeClassifier",
    "corpus": "hosts.node_graph:NodeClassifier",
    "subgraph": "hosts.subgraph_graph:DocumentClassifier",
}
CHECK = "Check `source` in the model's config."


def create(setup: Setup) -> Model:
    config = setup.config.model
    found, settings = _find(source_of(config)), checked_settings(config)
    model: Model = (
        find_source(HOSTS[config.graph], MODELS).load()(setup, found, settings)
        if _is_node_network(found)
        else found(setup, **settings)
    )
    return model


def source_of(config: ModelConfig) -> NamedCode:
    return find_source(config.source, MODELS)


def checked_settings(config: ModelConfig) -> dict[str, Any]:
    """The settings, held to the annotations of the model's constructor."""
    source = source_of(config)
    if _is_node_network(_find(source)) and config.graph not in HOSTS:
        raise InputError(
            f"{source} is a node network, which cannot run on graph: {config.graph}. "
            f"Give it one of {', '.join(HOSTS)}."
        )
    return dict(vars(validate(_schema(source), config.settings, prefix="model.")))


def modules_of(config: ModelConfig) -> list[str]:
    """The modules that `create` may import by name: the model's, and its host's.

    Only an import would tell whether a class from outside needs a host, so it counts as if it did.
    """
    source = source_of(config)
    hosted = config.graph in HOSTS and (
        source.module.startswith(NODE_NETWORKS) or not source.is_own
    )
    return [source.module, *([find_source(HOSTS[config.graph], MODELS).module] if hosted else [])]


def _find(source: NamedCode) -> Any:
    """A function must be the module's own, so that a name it only imports cannot be called."""
    if not source.is_installed:
        raise InputError(
            f"There is no model file {source.module}, in gainer or on Python's path. {CHECK}"
        )
    found = source.load()
    if found is None:
        raise InputError(f"There is no model class {source}. {CHECK}")
    makes_a_model = inspect.isfunction(found) and found.__module__ == source.module
    if not (makes_a_model or _is_model(found) or _is_node_network(found)):
        raise InputError(f"{source} is neither a Model nor a NodeNetwork. {CHECK}")
    if inspect.isabstract(found):
        lacking = " and ".join(sorted(found.__abstractmethods__))
        raise InputError(f"{source} does not define {lacking}. Add that to the class.")
    return found


def _is_model(found: Any) -> bool:
    return isinstance(found, type) and issubclass(found, Model)


def _is_node_network(found: Any) -> bool:
    if not isinstance(found, type) or _is_model(found):
        return False
    return issubclass(found, find_source("nodes.network:NodeNetwork", MODELS).load())


@cache
def _schema(source: NamedCode) -> type:
    parameters = inspect.signature(_find(source), eval_str=True).parameters.values()
    settings = [
        (p.name, Any if p.annotation is p.empty else p.annotation)
        for p in parameters
        if p.kind is p.KEYWORD_ONLY
    ]
    return make_dataclass("Settings", settings, bases=(Section,))
