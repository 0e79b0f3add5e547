import shutil
from dataclasses import replace

import pytest

from gainer_cli.config.compose import compose
from gainer_cli.errors import InputError
from gainer_cli.models import registry


@pytest.mark.parametrize(
    ("edited", "changes"),
    [
        ("nodes/sgr.py", True),
        ("hosts/word_graph.py", True),
        ("hosts/text_head.py", True),
        ("layers.py", True),
        ("nodes/ngr.py", False),
    ],
)
def test_a_run_is_keyed_by_the_source_of_its_model(run, tmp_path, monkeypatch, edited, changes):
    settings = "train.epochs=1 vectors.size=4 text_head.hidden=4 radius=fixed"
    before = run("train", settings)["path"]
    copy = shutil.copytree(registry.MODELS, tmp_path / "models")
    (copy / edited).write_text((copy / edited).read_text() + "# edited\n")
    monkeypatch.setattr(registry, "MODELS", copy)
    monkeypatch.setattr(registry, "_module_hash", registry._module_hash.__wrapped__)
    assert (run("train", settings)["path"] != before) == changes


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source": "nodes.absent:SGR"}, "no model file"),
        ({"source": "nodes.sgr:Absent"}, "no model class"),
        ({"settings": {"hidden": 1, "dropout": 0}}, "model.readout is missing"),
        ({"settings": {"hidden": 1, "dropout": 1, "readout": "last"}}, "model.dropout=1 is not"),
        ({"settings": {"hidden": 1, "dropout": 0, "readout": "last", "x": 1}}, "model.x=1 is not"),
    ],
)
def test_a_config_is_held_to_its_class(change, message):
    with pytest.raises(InputError, match=message):
        registry.checked_settings(replace(compose(["model=sgr"]).model, **change))
