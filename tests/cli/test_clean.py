import json
import shutil
from pathlib import Path

import pytest
from filelock import FileLock

from gainer_cli.artifacts.atomic import sibling
from gainer_cli.artifacts.code import code_of
from gainer_cli.artifacts.store import Store

KEY = "0123456789abcdef"


@pytest.fixture
def make(workspace):
    def make(name, stage="train"):
        def build(draft):
            draft.child("model").put("value", 1)

        key = {"code": code_of([]), "settings": {}, "inputs": {}}
        return Store(workspace.outputs).get(stage, name, build, **key).path

    return make


@pytest.fixture
def clean(command):
    def clean(*options):
        result = command("clean", "--json", *options)
        assert result.status == 0, result.err
        return json.loads(result.out)

    return clean


def write(path, text="mine"):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)
    return path


def tree(folder):
    return sorted(folder.rglob("*"))


def test_without_an_option_it_only_shows(make, clean, command, workspace):
    path = make("run")
    write(sibling(path, "0123456789ab.partial") / "value.json", "12345")
    write(workspace.outputs / "reports/table.md", "123")
    before = tree(workspace.outputs)
    assert clean()["other_bytes"] == 3
    size = 5 + 1 + (path / "manifest.json").stat().st_size
    assert clean()["stages"]["train"] == {"artifacts": 1, "unfinished": 1, "bytes": size}
    assert "Nothing was removed" in command("clean").out
    assert tree(workspace.outputs) == before


def test_an_absent_folder_is_not_created(clean, workspace):
    assert clean("--all")["removed"] == [] and not workspace.outputs.exists()


def test_damaged_removes_the_damaged_and_the_leftovers_only(make, clean):
    sound, changed, headless, newer = map(make, ["sound", "changed", "headless", "newer"])
    write(changed / "model/value.json", "2")
    (headless / "manifest.json").unlink()
    write(newer / "manifest.json", '{"format_version": 2}')
    killed = sound.with_name(f"killed-{KEY}")
    leftovers = [sibling(killed, "0123456789ab.partial"), sibling(killed, "checkpoint")]
    leftovers.append(sibling(sound, "ba9876543210.partial"))
    for folder in leftovers:
        write(folder / "value.json")
    assert set(clean("--damaged")["removed"]) == set(map(str, [changed, headless, *leftovers]))
    left = {sound, newer, sibling(sound, "lock"), sibling(newer, "lock")}
    assert set(sound.parent.iterdir()) == left


def test_stage_removes_one_stage_and_all_removes_the_rest(make, clean):
    run, scores = make("run"), make("scores", "eval")
    assert clean("--stage", "eval")["removed"] == [str(scores)] and run.exists()
    assert clean("--all")["freed_bytes"] > 0
    assert tree(run.parent) == tree(scores.parent) == []


@pytest.mark.parametrize("option", ["--all", "--damaged", "--stage=train"])
def test_a_users_files_are_never_removed(make, clean, workspace, option):
    annotated, headless, root = make("annotated"), make("headless"), workspace.outputs
    write(annotated / "model/value.json", "2")
    (headless / "manifest.json").unlink()
    for name in ("README.md", "train/notes.txt", "reports/mine.md", "mine/manifest.json"):
        write(root / name)
    write(root / f"train/lookalike-{KEY}/scores.csv")
    write(root / f"train/other-{KEY}/manifest.json", '{"files": {}}')
    write(root / f"train/file-{KEY}")
    write(annotated / "mine.csv")
    write(headless / "notes.txt")
    before = tree(root)
    assert set(clean(option)["kept"]) == {str(annotated), str(headless)}
    assert tree(root) == before


def test_nothing_is_removed_through_a_link(make, clean, workspace, tmp_path):
    run, scores, holder = make("run"), make("scores", "eval"), make("holder")
    elsewhere = tmp_path / "elsewhere"
    elsewhere.mkdir()
    for path in (run, scores.parent, holder / "model"):
        path.symlink_to(shutil.move(path, elsewhere))
    sibling(run, "0123456789ab.partial").symlink_to(elsewhere)
    before = tree(elsewhere)
    assert clean("--all")["removed"] == []
    assert tree(elsewhere) == before and run.is_symlink()


def test_what_is_being_written_is_left_alone(make, clean):
    path = make("run")
    partial = write(sibling(path, "0123456789ab.partial") / "value.json")
    with FileLock(sibling(path, "lock")):
        assert clean("--all")["kept"] == {str(path): "another process is writing it"}
    assert path.exists() and partial.exists()
    assert len(clean("--all")["removed"]) == 2


def test_a_lock_is_removed_only_after_its_release(make, clean, monkeypatch):
    path, unlink, free = make("run"), Path.unlink, []

    def unlink_if_free(file, **options):
        with FileLock(file, timeout=0):
            free.append(file)
        unlink(file, **options)

    scratch = write(sibling(path, "0123456789ab.partial") / "new/value.json").parents[1]
    monkeypatch.setattr(Path, "unlink", unlink_if_free)
    assert clean("--all")["removed"] == [str(scratch), str(path)]
    assert sibling(path, "lock") in free and not list(path.parent.iterdir())
