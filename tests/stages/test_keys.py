"""Whatever can change a result changes its key, and little else does."""

import shutil
import subprocess
import sys
from dataclasses import fields, replace
from pathlib import Path

import pytest

from gainer_cli.artifacts import code, packages
from gainer_cli.artifacts.store import Store
from gainer_cli.config import machine
from gainer_cli.config.compose import compose
from gainer_cli.config.withheld import UnkeyedSettingError, Withheld
from gainer_cli.config.workspace import Workspace
from gainer_cli.models.texts import tfidf_svm
from gainer_cli.pipeline import open_task, run_stage
from gainer_cli.stages.train import setup_of, train

QUICK = "train.epochs=1 vectors.size=4 text_head.hidden=4 max_radius=2"
SVM = "model=tfidf-svm c=[1] pieces=false"
# The store runs around every build, and a recipe only looks up parts that are inputs.
STORE = [f"gainer_cli.artifacts.{name}" for name in ("hashing", "manifest", "packages", "swapping")]
RECIPES = ["gainer_cli.recipes.needs"]


def forget_the_code():
    for cached in (code._closure, code._source, code._files_in):
        cached.cache_clear()


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    folder = tmp_path_factory.mktemp("keys")
    return Workspace(folder / "outputs", folder / "data", mirror=None)


@pytest.fixture
def rebuilt(shared, monkeypatch):
    """rebuilt(overrides, change) names what `eval` builds again once `change` has been made."""

    def rebuilt(overrides, change):
        config = compose(overrides.split(), shared)
        run_stage("eval", config, shared)
        before = set(shared.outputs.glob("*/[!.]*"))
        change()
        forget_the_code()
        run_stage("eval", config, shared)
        new = set(shared.outputs.glob("*/[!.]*")) - before
        return {
            path.parent.name if path.parent.name in ("train", "eval") else path.name.split("-")[-2]
            for path in new
        }

    yield rebuilt
    forget_the_code()


@pytest.fixture
def edit(tmp_path, monkeypatch):
    def edit(*names):
        copy = shutil.copytree(code.ROOT / "gainer_cli", tmp_path / "gainer_cli")
        for name in names:
            (copy / name).write_text((copy / name).read_text() + "EDITED = True\n")
        monkeypatch.setattr(code, "ROOT", tmp_path)

    return edit


@pytest.mark.parametrize(
    ("file", "again", "kept"),
    [
        ("radius/distances.py", {"distances", "train", "eval"}, {"data", "tokens", "graph"}),
        ("training/loop.py", {"train", "eval"}, {"graph", "distances"}),
        ("models/nodes/sgr.py", {"train", "eval"}, {"graph", "distances"}),
        ("models/hosts/text_head.py", {"train", "eval"}, {"graph", "distances"}),
        ("stages/evaluate.py", {"eval"}, {"train"}),
        ("text/pmi.py", {"vectors", "graph"}, {"data", "tokens"}),
        ("datasets/own_table.py", {"data"}, {"graph", "train"}),
    ],
)
def test_an_edit_rebuilds_what_the_file_computes(rebuilt, edit, file, again, kept):
    found = rebuilt(QUICK, lambda: edit(file))
    assert again <= found and not kept & found


def test_edits_elsewhere_keep_everything(rebuilt, edit):
    files = ["cli/main.py", "reports/html.py", "models/nodes/ngr.py", "progress.py"]
    assert rebuilt(QUICK, lambda: edit(*files)) == set()


def test_a_gcn_run_outlives_edits_to_the_table_reader_and_to_a_preset(rebuilt, edit):
    tables = [
        "tables/reading.py",
        "tables/excel.py",
        "datasets/own_files.py",
        "datasets/loading.py",
    ]
    presets = ["recipes/tuning.py", "recipes/teaching.py", "tuning/tuner.py", "fitting/fit.py"]
    found = rebuilt("task=tag model=gcn train.epochs=1", lambda: edit(*tables, *presets))
    assert "data" in found and "train" not in found


@pytest.fixture
def encoded(tiny_encoder):
    return f"model=encoder-logreg c=[1] encoder.name={tiny_encoder}"


def test_encodings_outlive_edits_to_all_but_the_encoder(rebuilt, edit, encoded):
    files = ["tasks/task.py", "tables/excel.py", "models/base.py", "training/loop.py"]
    found = rebuilt(encoded, lambda: edit(*files))
    assert "train" in found and "encodings" not in found


def test_encodings_follow_the_encoder(rebuilt, edit, encoded):
    assert "encodings" in rebuilt(encoded, lambda: edit("text/encoder.py"))


def test_encodings_follow_what_auto_precision_means_here(rebuilt, encoded, monkeypatch):
    other = not machine.has_bfloat16()
    found = rebuilt(encoded, lambda: monkeypatch.setattr(machine, "has_bfloat16", lambda: other))
    assert {"encodings", "train", "eval"} <= found


def test_runs_follow_what_auto_engine_means_here(rebuilt, monkeypatch):
    other = not machine.has_dgl()
    found = rebuilt(QUICK, lambda: monkeypatch.setattr(machine, "has_dgl", lambda: other))
    assert {"distances", "train", "eval"} <= found and not {"tokens", "graph"} & found


@pytest.mark.parametrize(("package", "matters"), [("sklearn", True), ("matplotlib", False)])
def test_runs_follow_the_packages_that_compute_them(rebuilt, monkeypatch, package, matters):
    real = packages.version_of

    def upgrade():
        monkeypatch.setattr(packages, "version_of", lambda n: "99" if n == package else real(n))

    assert ("train" in rebuilt(SVM, upgrade)) == matters


def test_another_class_in_the_same_file_is_another_run(shared, monkeypatch):
    config = compose(SVM.split(), shared)
    module, _, name = config.model.source.partition(":")
    monkeypatch.setattr(tfidf_svm, "Other", getattr(tfidf_svm, name), raising=False)
    other = replace(config, model=replace(config.model, source=f"{module}:Other"))
    assert train(open_task(config, shared)).path != train(open_task(other, shared)).path


@pytest.mark.parametrize(
    "read",
    [
        lambda config: config.graph.window,
        lambda config: config.text_head.hidden,
        lambda config: 2 * config.tau,
        lambda config: config.tau == 0.1,
        lambda config: range(config.max_radius),
    ],
)
def test_a_model_cannot_read_a_setting_that_its_key_leaves_out(workspace, monkeypatch, read):
    config = compose(SVM.split(), workspace)
    model = getattr(tfidf_svm, config.model.source.partition(":")[2])
    monkeypatch.setattr(model, "fit", lambda self, data: read(self.setup.config))
    with pytest.raises(UnkeyedSettingError, match="key leaves out"):
        train(open_task(config, workspace))


def test_every_setting_that_a_model_can_read_is_in_its_manifest(shared):
    task = open_task(compose(QUICK.split(), shared), shared)
    config = setup_of(task).config
    readable = {f.name for f in fields(config) if not isinstance(getattr(config, f.name), Withheld)}
    assert {"tau", "text_head"} <= readable
    assert readable - set(train(task).manifest["settings"]) == {"inference"}


@pytest.mark.parametrize("task", ["stc", "tag", "coherence"])
def test_the_key_covers_every_file_that_runs_while_an_artifact_is_built(run, monkeypatch, task):
    get, uncovered, built, of_the_run = Store.get, set(), set(), set()

    def watched_get(self, stage, name, build, **key):
        covered = {*key["code"].modules, *code.BYSTANDERS, *STORE, *RECIPES}
        if stage == "train":
            of_the_run.update(covered)
        if stage == "eval":  # its key holds its run's
            covered |= of_the_run

        def watched(draft):
            ran, outer = set(), sys.getprofile()
            sys.setprofile(lambda frame, *_: ran.add(frame.f_globals.get("__name__") or ""))
            try:
                return build(draft)
            finally:
                sys.setprofile(outer)
                uncovered.update((name, m) for m in ran - covered if m.startswith("gainer_cli."))
                built.add(stage)

        return get(self, stage, name, watched, **key)

    monkeypatch.setattr(Store, "get", watched_get)
    run("eval", f"task={task} split=random {QUICK}")
    assert len(built) == 5 and not uncovered


def test_a_cached_stage_imports_no_torch(shared, encoded):
    overrides = encoded.split()
    run_stage("eval", compose(overrides, shared), shared)
    script = f"""
import sys
from pathlib import Path
from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.pipeline import run_stage
workspace = Workspace(Path({str(shared.outputs)!r}), mirror=None)
assert run_stage("eval", compose({overrides!r}, workspace), workspace)["cached"]
assert not {{"torch", "sklearn", "transformers", "dgl"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True, cwd=Path(code.ROOT))
