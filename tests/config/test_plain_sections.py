"""Option files that need no composing are read without Hydra, to the same effect."""

import pytest

from gainer_cli.config.compose import _compose_groups, _groups, compose
from gainer_cli.config.workspace import Workspace


@pytest.mark.parametrize(
    "choices",
    [
        {"dataset": "mr", "model": "ngr", "split": "few-shot", "task": "stc"},
        {"dataset": "r8", "model": "transformer", "encoder": "bert", "radius": "fixed"},
    ],
)
def test_the_tree_is_the_one_that_hydra_composes(choices):
    assert _groups(choices, None) == _compose_groups(tuple(choices.items()), None)


def test_a_defaults_list_is_still_composed(tmp_path):
    (tmp_path / "split").mkdir()
    (tmp_path / "split" / "five.yaml").write_text("defaults: [few-shot, _self_]\nshots: 5\n")
    split = compose(["split=five"], Workspace(config_dir=tmp_path)).split
    assert (split.name, split.shots) == ("few-shot", 5)
