"""The files compose as they would under Hydra itself, also where Hydra is not asked each time."""

import hydra
import pytest
from omegaconf import OmegaConf

from gainer_cli.config.catalog import CONF, options
from gainer_cli.config.compose import compose
from gainer_cli.config.own_hydra import composition
from gainer_cli.config.workspace import Workspace
from gainer_cli.experiments import inventory

OWN_FILES = {
    "config.yaml": "tau: 5",
    "split/five.yaml": "defaults: [few-shot, _self_]\nshots: 5",
    "model/wide.yaml": "defaults: [sgr, _self_]\nname: wide\ntuned: {cora: {hidden: 512}}",
    "model/each.yaml": "defaults: [sgr, {optional size: '${dataset}'}]",
    "model/size/mr.yaml": "# @package model\nhidden: 11",
    "dataset/citations.yaml": "defaults: [cora, _self_]\nname: citations",
    "corpus/big.yaml": "# @package _global_\ncorpus: {name: train, min_count: 3}\nseed: 7",
}


@pytest.fixture(scope="module")
def own(tmp_path_factory):
    folder = tmp_path_factory.mktemp("conf")
    for name, content in OWN_FILES.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content)
    return Workspace(config_dir=folder)


@pytest.mark.parametrize(
    "choices",
    [
        {"task": "tag"},
        {"dataset": "mr", "model": "ngr", "split": "few-shot", "task": "stc"},
        {"dataset": "r8", "model": "robertagcn", "encoder": "bert", "radius": "fixed"},
        {"dataset": "citations", "model": "wide", "split": "five", "corpus": "big"},
        {"dataset": "mr", "model": "each"},
    ],
)
def test_the_tree_is_the_one_that_hydra_composes(choices, own):
    typed = [f"{group}={name}" for group, name in choices.items()]
    with hydra.initialize_config_dir(str(CONF), version_base="1.3"):
        theirs = hydra.compose("config", [*typed, f"hydra.searchpath=[file://{own.config_dir}]"])
    assert composition(choices, own.config_dir).tree() == OmegaConf.to_container(theirs)


def test_no_defaults_list_of_gainers_depends_on_a_choice():
    paths = [
        CONF / "config.yaml",
        *(p for g in composition({}).choices for p in options(g).values()),
    ]
    assert not [path for path in paths if "${" in path.read_text(encoding="utf-8")]


def test_a_model_inherits_its_parents_tasks_and_tuned_blocks(own):
    parent, child = (compose([f"model={name}", "dataset=cora"], own) for name in ("sgr", "wide"))
    assert child.model.settings == parent.model.settings | {"hidden": 512}
    assert (child.tau, child.train) == (parent.tau, parent.train) and child.tau != 0.1
    listed = {entry["name"]: entry["tasks"] for entry in inventory.models(own)}
    assert listed["wide"] == listed["sgr"]


def test_a_data_set_inherits_its_parents_task_and_settings(own):
    config = compose(["dataset=citations"], own)
    assert (config.task, config.split.name) == ("tag", "standard")
