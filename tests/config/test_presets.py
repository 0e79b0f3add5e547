import pytest

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError
from gainer_cli.experiments import inventory
from gainer_cli.fitting.config import FitConfig


def composed(overrides, workspace):
    return FitConfig.of(overrides, workspace, own=None).run


@pytest.fixture
def workspace(tmp_path):
    (tmp_path / "preset").mkdir()
    (tmp_path / "preset" / "mine.yaml").write_text(
        "about: Mine\nmodel: widemlp\nencoder: mpnet\nhidden: 7\ntrain.epochs: 3\n"
    )
    return Workspace(config_dir=tmp_path)


@pytest.mark.parametrize("make", [compose, composed])
def test_a_preset_chooses_groups_and_beats_the_models_tuned_values(make, workspace):
    config = make(["dataset=trec", "preset=mine"], workspace)
    assert (config.preset, config.model.name) == ("mine", "widemlp")
    assert "mpnet" in config.encoder.name
    assert (config.model.settings["hidden"], config.train.epochs) == (7, 3)


@pytest.mark.parametrize("make", [compose, composed])
def test_what_is_typed_beats_the_preset(make, workspace):
    config = make(["model=sgr", "model.hidden=9", "train.epochs=5", "preset=mine"], workspace)
    assert config.model.name == "sgr"
    assert (config.model.settings["hidden"], config.train.epochs) == (9, 5)


def test_the_default_preset_leaves_each_command_its_own_model(workspace):
    assert compose(["preset=default"], workspace).model.name == "sgr"
    assert composed(["preset=default"], workspace).model.name == "gainer-plus"


def test_presets_are_listed_and_an_unknown_one_is_refused(workspace):
    assert {"name": "mine", "model": "widemlp", "about": "Mine"} in inventory.presets(workspace)
    with pytest.raises(InputError, match="mine"):
        compose(["preset=mien"], workspace)
