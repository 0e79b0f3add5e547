import json
import sys

import pytest
import yaml

from gainer_cli.cli.main import main


@pytest.fixture
def gainer(workspace, tmp_path, monkeypatch, capsys):
    """gainer("sweep seed=0,1") gives the exit status, stdout and stderr of the command."""
    (tmp_path / "conf").mkdir(exist_ok=True)
    monkeypatch.delenv("GAINER_MIRROR", raising=False)
    folders = ["--outputs", workspace.outputs, "--data-dir", workspace.data_dir]

    def gainer(command, *more):
        words = ["gainer", *command.split(), *more, *folders, "--config-dir", tmp_path / "conf"]
        monkeypatch.setattr(sys, "argv", list(map(str, words)))
        with pytest.raises(SystemExit) as stopped:
            main()
        return stopped.value.code or 0, *capsys.readouterr()

    return gainer


@pytest.fixture
def gainer_json(gainer):
    def gainer_json(command, *more, status=0):
        code, out, err = gainer(command, *more, "--json")
        assert code == status, err
        return json.loads(out)

    return gainer_json


@pytest.fixture
def add(tmp_path):
    """Writes one file of the user's config folder. A test adds all before its first command."""

    def add(name="mine", group="table", **spec):
        path = tmp_path / "conf" / group / f"{name}.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(yaml.safe_dump(spec))

    return add
