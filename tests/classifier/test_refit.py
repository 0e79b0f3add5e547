"""Saving a model over another, among readers and on folders that cannot be renamed."""

import multiprocessing
import os
from pathlib import Path

import pytest

from gainer_cli.saved.folder import read_files, sealed, write_files

ROWS = [("sweet apple", "fruit"), ("fast car", "engine")]

fork = multiprocessing.get_context("fork")


@pytest.fixture(params=["plain", "mount point", "read-only parent"])
def folder(request, monkeypatch):
    (folder := Path("model").resolve()).mkdir(0o700)
    if request.param == "mount point":
        (folder / "lost+found").mkdir()
        monkeypatch.setattr(os.path, "ismount", lambda path: path == folder)
    if request.param == "read-only parent":
        monkeypatch.setattr(os, "access", lambda path, *_, **__: path != folder.parent)
    inode = folder.stat().st_ino
    yield folder
    assert request.param == "plain" or folder.stat().st_ino == inode


def test_a_refit_keeps_the_folders_mode_whatever_a_file_browser_left(folder, fit, predict):
    fit(ROWS)
    (folder / ".DS_Store").touch()
    (folder / "._about.json").touch()
    fit([(text, label.upper()) for text, label in ROWS])
    assert predict("model", stdin="apple").labels == ["FRUIT"]
    assert folder.stat().st_mode & 0o777 == 0o700


def test_a_reader_gets_the_old_model_or_the_new_while_two_fits_save(folder):
    def save(values):
        for value in values:
            names = ("about.json", f"only-{value}.json", "last.json")
            write_files(sealed(dict.fromkeys(names, str(value).encode()), {}), folder)

    save([0])
    savers = [fork.Process(target=save, args=[range(n, n + 20)]) for n in (100, 200)]
    for saver in savers:
        saver.start()
    while any(saver.is_alive() for saver in savers):
        files = read_files(folder)
        assert files["about.json"] == files["last.json"]
    assert [saver.exitcode for saver in savers] == [0, 0]


def test_a_folder_that_cannot_be_written_is_refused_before_training(
    command, write_csv, monkeypatch
):
    (folder := Path("model").resolve()).mkdir()
    monkeypatch.setattr(os, "access", lambda path, mode, **_: (path, mode) != (folder, os.W_OK))
    file = write_csv("data.csv", "text,label", ROWS)
    result = command("fit", file, "--text", "text", "--label", "label", "-o", folder)
    assert result.status == 2 and "can be written" in result.err and "Train" not in result.err
