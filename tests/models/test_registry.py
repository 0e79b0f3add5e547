from dataclasses import replace

import pytest

from gainer_cli.config.compose import compose
from gainer_cli.errors import InputError
from gainer_cli.models import registry


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"source": "nodes.absent:SGR"}, "no model file"),
        ({"source": "nodes.sgr:Absent"}, "no model class"),
        ({"source": "pathlib:Path"}, "neither a Model nor a NodeNetwork"),
        ({"source": "nodes.mlp:mlp"}, "neither a Model nor a NodeNetwork"),
        ({"source": "base:Model"}, "does not define fit and predict"),
        ({"source": "json.absent:Model"}, "Cannot import json.absent"),
        ({"graph": "none"}, "cannot run on graph: none"),
        ({"settings": {"hidden": 1, "dropout": 0}}, "model.readout is missing"),
        ({"settings": {"hidden": 1, "dropout": 1, "readout": "last"}}, "model.dropout=1 is not"),
        ({"settings": {"hidden": 1, "dropout": 0, "readout": "last", "x": 1}}, "model.x=1 is not"),
    ],
)
def test_a_config_is_held_to_its_class(change, message):
    with pytest.raises(InputError, match=message):
        registry.checked_settings(replace(compose(["model=sgr"]).model, **change))
