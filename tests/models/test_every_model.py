"""Every model passes the checks of `gainer_cli.checks`, on each task that it runs."""

import pytest

from gainer_cli.checks import checks_for
from gainer_cli.config.catalog import options
from gainer_cli.config.own_hydra import read_option

QUICKER = {"gcn_epochs": 40, "gcn_hidden": 16, "folds": 2}
# Other libraries, which need not be installed. tests/experiments/test_speed.py runs them.
PEERS = {"fasttext-library", "model2vec", "setfit"}
MODELS = [model for model in options("model") if model not in PEERS]
MUST_FAIL = {"mlp-tag-learns_from_the_graph_alone": "it is the baseline that ignores the graph"}


def cases_of(model):
    settings = read_option("model", model)
    quicker = [f"{key}={value}" for key, value in QUICKER.items() if key in settings]
    for check in checks_for(model, quicker):
        reason = MUST_FAIL.get(str(check))
        marks = [pytest.mark.xfail(reason=reason, raises=AssertionError, strict=True)]
        yield pytest.param(check, id=str(check), marks=marks if reason else [])


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("every-model")


@pytest.mark.parametrize("check", [case for model in MODELS for case in cases_of(model)])
def test_every_model(check, folder):
    check(folder)


@pytest.mark.parametrize("rule", options("radius"))
def test_no_radius_rule_sees_a_test_label(rule, folder):
    checks = {str(check): check for check in checks_for("sgr", [f"radius={rule}"])}
    checks["sgr-tag-never_sees_a_test_label"](folder)
