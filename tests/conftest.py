import os
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.own_files import read_own_files
from gainer_cli.pipeline import open_task, run_stage, stored
from gainer_cli.text.tiny_encoder import write_tiny_encoder

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=50)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def retries_do_not_wait(monkeypatch):
    monkeypatch.setattr("gainer_cli.retrying.PAUSE_SECONDS", (0, 0))


@pytest.fixture(scope="session", autouse=True)
def user_cache(tmp_path_factory):
    """The tests leave the user's own cache alone, and share one among their processes."""
    own = tmp_path_factory.getbasetemp()
    folder = (own.parent if os.getenv("PYTEST_XDIST_WORKER") else own) / "user-cache"
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GAINER_CACHE", str(folder))
        yield folder


@pytest.fixture
def workspace(tmp_path):
    """Empty folders and no mirror."""
    return Workspace(tmp_path / "outputs", tmp_path / "data", mirror=None)


@pytest.fixture(scope="session")
def mirror():
    if not os.getenv("GAINER_MIRROR"):
        pytest.skip("needs the real data: set GAINER_MIRROR")
    return Path(os.environ["GAINER_MIRROR"]).resolve()


@pytest.fixture
def real_workspace(workspace, mirror):
    return replace(workspace, mirror=str(mirror))


@pytest.fixture
def run(workspace):
    """run("eval", "model=ngr tau=0.1") gives the stage's JSON result."""

    def run(stage, overrides="", workspace=workspace, force=False, files=None):
        config = compose(overrides.split(), workspace, own=files and files.kind)
        with stored(files and read_own_files(files), workspace) as own:
            return run_stage(stage, config, workspace, force, own)

    return run


@pytest.fixture(scope="session")
def own_task():
    """own_task("model=gcn", files, workspace) gives the task on a user's files."""

    def own_task(overrides, files, workspace):
        config = compose(overrides.split(), workspace, own=files.kind)
        with stored(read_own_files(files), workspace) as own:
            return open_task(config, workspace, own=own)

    return own_task


@pytest.fixture
def command(workspace, monkeypatch, capsys):
    """command("train", "--json") runs `gainer` in this process, giving status, out and err."""
    from gainer_cli.cli.main import main

    monkeypatch.setenv("GAINER_OUTPUTS", str(workspace.outputs))
    monkeypatch.setenv("GAINER_DATA", str(workspace.data_dir))
    monkeypatch.delenv("GAINER_MIRROR", raising=False)

    def command(*arguments):
        capsys.readouterr()
        monkeypatch.setattr("sys.argv", ["gainer", *map(str, arguments)])
        with pytest.raises(SystemExit) as stop:
            main()
        out, err = capsys.readouterr()
        return SimpleNamespace(status=stop.value.code or 0, out=out, err=err)

    return command


@pytest.fixture(scope="session")
def tiny_encoder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("tiny-encoder")
    write_tiny_encoder(folder)
    return folder
