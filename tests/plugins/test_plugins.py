import json
import re
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest

from gainer_cli import GainerClassifier
from gainer_cli.checks import checks_for
from gainer_cli.checks.conditions import CONDITIONS
from gainer_cli.config.compose import compose
from gainer_cli.datasets.loading import EXAMPLES
from gainer_cli.errors import InputError
from gainer_cli.saved.settings import read_settings

ROOT = Path(__file__).parents[2]
TICKETS = (EXAMPLES / "tickets.csv", "--text", "text", "--label", "label")


@pytest.fixture
def ask(command):
    def ask(*arguments):
        result = command(*arguments, "--json")
        assert result.status == 0, result.err
        return json.loads(result.out)

    return ask


@pytest.fixture
def saved(plugin, ask):
    ask("fit", *TICKETS, "preset=plain", "split=all", "-o", "model")
    plugin.restart()
    return json.loads(Path("model/about.json").read_text())["config"]


def unregister(plugin):
    shutil.rmtree(plugin.info)
    plugin.restart()


def is_imported():
    return any(name.startswith("gainer_example") for name in sys.modules)


def test_what_a_plugin_adds_is_listed_without_importing_it(plugin, ask):
    for subject, name in (("models", "centroids"), ("datasets", "notes"), ("presets", "plain")):
        assert name in [entry["name"] for entry in ask("list", subject)[subject]]
    assert not is_imported()


def test_its_model_sweeps_on_its_data_set_over_its_own_group(plugin, ask, workspace):
    workspace.data_dir.mkdir()
    lines = [f"{kind}:{kind}s and more {kind}s, {n}" for kind in ("cat", "dog") for n in range(15)]
    (workspace.data_dir / "notes.txt").write_text("\n".join(lines))
    runs = ask("sweep", "dataset=notes", "model=centroids", "model/ngrams=glob(*)")["runs"]
    assert [run["test"]["accuracy"] for run in runs] == [1, 1]
    assert len({run["run"] for run in runs}) == 2
    config = compose(["preset=plain", "ngrams.pairs=false"])
    assert config.model.settings["ngrams"] == {"pairs": False, "pieces": True}


def test_a_run_is_cached_by_the_source_that_its_model_imports(append, ask):
    append("../loose.py", "A = 1")
    append("helper.py", "import loose")
    append("centroids.py", "from . import helper")
    assert not ask("train", "model=centroids")["cached"]
    append("residual.py", "EDITED = True")
    assert ask("train", "model=centroids")["cached"] and not is_imported()
    for file in ("centroids.py", "../loose.py"):
        append(file, "EDITED = True")
        assert not ask("train", "model=centroids")["cached"]


def test_its_model_fits_saves_and_predicts(saved, ask):
    assert saved["model"]["package"] == "gainer-example"
    assert (
        ask("eval", "--model-dir", "model", "--seen", "--file", *TICKETS)["test"]["accuracy"] > 0.9
    )


def test_a_saved_model_imports_no_package_that_is_not_registered(saved, plugin, command):
    unregister(plugin)
    result = command("predict", "model", TICKETS[0])
    assert result.status == 2 and not is_imported()
    assert re.search("gainer-example, which is not registered.*gainer.plugins", result.err, re.S)
    shutil.rmtree(plugin.package)
    plugin.restart()
    assert "gainer-example, which is not installed" in command("predict", "model", TICKETS[0]).err


@pytest.mark.parametrize(
    "model",
    [
        {"package": None},
        {"package": "gainer-example"},
        {"name": "tfidf-svm"},
        {"source": "gainer_example.__main__:Centroids"},
    ],
)
def test_nothing_else_in_the_folder_makes_an_unregistered_class_open(saved, plugin, model):
    unregister(plugin)
    with pytest.raises(InputError):
        read_settings(saved | {"model": saved["model"] | model})
    assert not is_imported()


def test_a_saved_model_imports_no_package_as_a_spacy_model(saved):
    coherence = saved["coherence"] | {"nouns": "spacy", "spacy_model": "gainer_example"}
    with pytest.raises(InputError, match="no spaCy model"):
        read_settings(saved | {"task": "coherence", "coherence": coherence})


def test_a_class_that_moved_inside_its_plugin_is_found_by_the_models_name(saved):
    moved = saved["model"] | {"source": "gainer_example.older:Name"}
    assert read_settings(saved | {"model": moved}).model.source == saved["model"]["source"]
    with pytest.raises(InputError, match=r"gainer_example\.older"):
        read_settings(saved | {"model": moved | {"name": "tfidf-svm"}})


def test_any_importable_class_runs_and_fit_warns_that_it_would_not_open(plugin, ask, command):
    unregister(plugin)
    own = ("model=centroids", "--config-dir", plugin.package / "conf")
    assert ask("eval", *own)["test"]["accuracy"] > 0.7
    result = command("fit", *TICKETS, *own, "split=all", "-o", "model")
    assert result.status == 0 and "will not open until" in result.err


def test_a_plugin_cannot_replace_a_file_of_gainers(plugin, capsys):
    (plugin.package / "conf/model/sgr.yaml").write_text("name: taken")
    assert compose([]).model.name == "sgr"
    assert "sgr.yaml is left out" in capsys.readouterr().err


def test_a_broken_entry_point_stops_nothing_else(plugin, command):
    shutil.rmtree(plugin.package)
    plugin.restart()
    result = command("config")
    assert result.status == 0 and "gainer-example is left out" in result.err


@pytest.mark.parametrize("model", ["residual", "centroids"])
def test_its_models_pass_the_checks(plugin, model, tmp_path):
    checks = checks_for(model)
    assert len(checks) == 6
    for check in checks:
        check(tmp_path)


def test_the_page_shows_the_files_of_the_example():
    page = (ROOT / "docs" / "extending.md").read_text(encoding="utf-8")
    shown = dict(re.findall(r"^`([\w/.]+)`:\n\n```\w+\n(.*?)^```", page, re.M | re.S))
    del shown["test_models.py"]
    example = Path(__file__).parent / "example"
    files = [p for p in example.rglob("[!_]*.*") if p.suffix in (".py", ".yaml", ".toml")]
    assert shown == {p.relative_to(example).as_posix(): p.read_text("utf-8") for p in files}
    assert re.findall(r"^\| `(\w+_\w+_\w+)` \|", page, re.M) == list(CONDITIONS)


def test_a_model_that_the_plugin_saved_under_release_0_1_opens(plugin):
    folder = ROOT / "tests/classifier/release-0.1"
    expected = json.loads((folder / "expected.json").read_text())["plugin-model"]
    probabilities = GainerClassifier.load(folder / "plugin-model").predict_proba(expected["X"])
    np.testing.assert_allclose(probabilities, expected["probabilities"], atol=1e-4)
