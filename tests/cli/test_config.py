import json

import pytest
from omegaconf import OmegaConf

from gainer_cli.config.compose import compose


def shown(command, typed):
    return json.loads(command("config", *typed.split(), "--json").out)


def test_each_changed_setting_names_where_it_came_from(command):
    result = shown(command, "dataset=twitter model=bilstm hidden=3")
    expected = {
        "task": ("stc", "dataset=twitter"),
        "split": ("few-shot", "conf/dataset/twitter.yaml: settings"),
        "split.shots": (20, "conf/split/few-shot.yaml"),
        "model.hidden": (3, "command line"),
        "model.layers": (2, "conf/model/lstm.yaml"),
        "model.bidirectional": (True, "conf/model/bilstm.yaml"),
        "train.lr": (0.002, "conf/model/lstm.yaml: tuned.stc"),
        "train.patience": (10, "conf/model/lstm.yaml: tuned.few-shot"),
        "seed": (0, None),
    }
    assert {k: (result["settings"][k], result["origins"].get(k)) for k in expected} == expected


@pytest.mark.parametrize(
    "typed", ["dataset=cora model=ngr", "dataset=mr vectors=spacy+svd encoder=a/b"]
)
def test_the_settings_shown_make_the_same_config_as_a_preset(command, typed, tmp_path, workspace):
    (tmp_path / "preset").mkdir()
    settings = shown(command, typed)["settings"]
    del settings["preset"]
    OmegaConf.save(settings, tmp_path / "preset" / "again.yaml")
    again = compose(["preset=again"], type(workspace)(config_dir=tmp_path))
    assert vars(again) == vars(compose(typed.split())) | {"preset": "again"}


def test_fit_has_its_own_model_and_changed_hides_the_defaults(command):
    result = shown(command, "--fit --changed seed=4")
    assert result["settings"].keys() == result["origins"].keys() and "tau" not in result["settings"]
    assert (result["settings"]["model"], result["settings"]["dataset"]) == ("gainer-plus", "file")
    assert shown(command, "dataset=file")["settings"]["model"] == "sgr"
    assert ["seed", "4", "command", "line"] in map(
        str.split, command("config", "seed=4").out.split("\n")
    )


def test_a_wrong_key_gives_one_message(command):
    result = command("config", "tua=1")
    assert (result.status, result.out) == (2, "") and "Nearest: tau" in result.err
