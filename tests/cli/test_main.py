import json
import os
import subprocess
import sys

import pytest

from gainer_cli import __version__

QUICK = ["train.epochs=3", "vectors.size=8", "text_head.hidden=8"]
SCORES = {"accuracy", "macro_f1", "n"}
RUN = {"task", "dataset", "model", "seed", "validation"}
KEYS = {
    "preprocess": set(),
    "build-graph": {"nodes", "edges"},
    "compute-radius": {"mean", "histogram", "spearman_degree", "spearman_two_hop"},
    "train": RUN,
    "eval": RUN | {"test"},
}
IMPORTS_OF = """
import contextlib, json, sys
from gainer_cli.cli.main import main
for arguments in json.loads(sys.argv[1]):
    sys.argv = ["gainer", *arguments]
    try:
        main()
    except SystemExit as stop:
        assert not stop.code, arguments
print(json.dumps(sorted(sys.modules)))
"""


def modules_imported_by(*commands):
    script = [sys.executable, "-c", IMPORTS_OF, json.dumps(commands)]
    output = subprocess.run(script, stdout=subprocess.PIPE, check=True).stdout
    return set(json.loads(output.splitlines()[-1]))


def test_each_stage_prints_one_json_object_with_its_keys(command):
    for stage, keys in KEYS.items():
        result = json.loads(command(stage, *QUICK, "--json").out)
        assert keys | {"path", "seconds"} <= set(result)
        assert (result["stage"], result["cached"]) == (stage, False)
        assert f"{stage} (cached): {result['path']}" in command(stage, *QUICK).out
    assert set(result["validation"]) == set(result["test"]) == SCORES
    assert f"{100 * result['test']['accuracy']:.1f}" in command("eval", *QUICK).out
    assert not json.loads(command("eval", *QUICK, "--json", "--force").out)["cached"]


def test_help_imports_nothing_heavy():
    modules = modules_imported_by(["--help"], ["train", "--help"], ["--version"])
    assert "typer" in modules and not modules & {"torch", "pandas", "numpy", "hydra"}


def test_cached_stages_import_neither_torch_nor_pandas(command):
    tasks = ("stc", "tag", "coherence")
    commands = [[stage, f"task={task}", *QUICK] for task in tasks for stage in KEYS]
    assert not any(command(*each).status for each in commands)
    assert not modules_imported_by(*commands) & {"torch", "pandas", "sklearn", "dgl"}


def test_the_version(command):
    assert command("--version").out == f"gainer {__version__}\n"


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("train model=ngrr", "Unknown model 'ngrr'. Nearest: ngr"),
        ("train dataset=snipets", "Unknown data set 'snipets'. Nearest: snippets"),
        ("train task=zzz", "Choose from: coherence, stc, tag"),
        ("train taw=0.1", "Unknown key 'taw'. Nearest: tau"),
        ("train train.epoch=1", "Nearest: train.epochs"),
        ("train task=tag model=simplestc", "does not fit task=tag. It runs on task=stc"),
        ("train task=tag dataset=mr", "belongs to task=stc"),
        ("train tau=0", "tau=0 is not valid: it should be greater than 0"),
        ("compute-radius tau=-1", "greater than 0"),
        ("train tau=nan", "finite"),
        ("train tau=0.1,0.2", "Use `gainer sweep`"),
        ("sweep tau=0.1,0", "greater than 0"),
        ("train data.csv", "Write KEY=VALUE"),
        ("train readout=first", "model.readout=first is not valid"),
        ("train max_radius=201", "less than or equal to 200"),
        ("sweep seed=range(0,10001)", "at most 10,000 runs"),
        ("train device=cuda:99", "no such GPU"),
        ("train --text body", "Name it with --file"),
        ("train --file a.csv --text body", "with --label"),
        ("train --config-dir absent", "is not a folder"),
        ("clean --stage trian", "Nearest: train"),
        ("clean --all --damaged", "Give it alone"),
    ],
)
def test_bad_input_gives_one_message_and_status_2_before_any_work(
    command, workspace, typed, message
):
    result = command(*typed.split())
    assert (result.status, result.out, result.err.count("\n")) == (2, "", 1)
    assert message in result.err
    assert not workspace.outputs.exists()


@pytest.mark.parametrize(
    ("typed", "message"),
    [
        ("train --file absent.csv --text body --label y", "Cannot read absent.csv"),
        ("build-graph vectors=glove", "with --vectors"),
        ("build-graph vectors=encoder", "needs a text encoder"),
        ("build-graph corpus.min_count=9999", "lower corpus.min_count"),
        ("eval split=all model=tfidf-svm", "holds no rows back"),
        ("preprocess --outputs a-file", "choose another (--outputs"),
    ],
)
def test_what_is_found_wanting_later_gives_one_message_too(
    command, tmp_path, monkeypatch, typed, message
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "a-file").touch()
    result = command(*typed.split())
    assert (result.status, result.out, result.err.count("Error: ")) == (2, "", 1)
    assert message in result.err


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        ([f"text,{n}" for n in range(5001)], "5,001 different labels"),
        (["short,a", "x" * 1_000_001 + ",b"], "row 3: the text has 1,000,001 characters"),
        ([f"{'.' * n},{n % 2}" for n in range(1, 30)], "hold no words"),
    ],
    ids=["classes", "length", "no words"],
)
def test_a_table_past_the_limits_is_refused(command, tmp_path, rows, message):
    (tmp_path / "a.csv").write_text("\n".join(["x,y", *rows]))
    result = command("train", "--file", tmp_path / "a.csv", "--text", "x", "--label", "y")
    assert result.status == 2 and message in result.err


def test_paths_and_columns_may_hold_what_overrides_cannot(command, tmp_path):
    file, outputs = tmp_path / "a=b, (é).txt", tmp_path / "out, [é]"
    rows = [f"{n % 2}|word{n}|caf\xe9" for n in range(20)]
    file.write_text("\n".join(["y=|a, b|(c)", *rows]), encoding="cp1252")
    columns = ["--text", "a, b", "--text", "(c)", "--label", "y=", "--sep", "|"]
    options = ["--file", file, *columns, "--encoding", "cp1252", "--outputs", outputs, "--json"]
    result = json.loads(command("preprocess", *options).out)
    assert (result["rows"], result["words"]) == (20, 21)
    assert result["path"].startswith(str(outputs))


@pytest.mark.skipif(sys.platform != "linux", reason="Other systems have another OpenMP library.")
@pytest.mark.parametrize(("own", "spins"), [({}, 10000), ({"OMP_WAIT_POLICY": "passive"}, 0)])
def test_waiting_threads_soon_sleep_unless_the_user_set_a_policy(own, spins):
    script = IMPORTS_OF + "import sklearn"  # which loads OpenMP
    environment = os.environ | own | {"OMP_DISPLAY_ENV": "verbose"}
    environment.pop("GOMP_SPINCOUNT", None)
    command = [sys.executable, "-c", script, '[["--version"]]']
    shown = subprocess.run(command, env=environment, capture_output=True, text=True, check=True)
    assert f"GOMP_SPINCOUNT = '{spins}'" in shown.stderr
