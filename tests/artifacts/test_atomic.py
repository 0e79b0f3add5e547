import errno
import multiprocessing
import os
import shutil
import signal
from pathlib import Path

import pytest

from gainer_cli.artifacts import swapping
from gainer_cli.artifacts.atomic import is_scratch, read_steadily, replacing
from gainer_cli.artifacts.manifest import SealedBundle, seal
from gainer_cli.errors import GainerError, InputError
from gainer_cli.runtime.bundle import Bundle

fork = multiprocessing.get_context("fork")


@pytest.fixture(params=["exchange", "two renames", "mount point", "bind mount"])
def target(request, tmp_path, monkeypatch):
    """A finished folder of value 0, on each kind of file system."""
    target, rename = tmp_path / "model [1]", Path.rename

    def refuse_target(path, destination):
        if path == target:
            raise OSError(errno.EBUSY, "Device or resource busy")
        return rename(path, destination)

    write(target, 0)
    if request.param != "exchange":
        monkeypatch.setattr(swapping, "_exchange", lambda *_: False)
    if "mount" in request.param:
        monkeypatch.setattr(Path, "rename", refuse_target)
    if request.param == "mount point":
        monkeypatch.setattr(os.path, "ismount", lambda path: path == target)
    return target


def fill(folder, value):
    for name in ("a", "b", f"only-{value}"):
        Bundle(folder / "parts").put(name, value)
    Bundle(folder).put("about", value)
    seal(folder, "model", {}, 1)


def write(target, value):
    with replacing(target) as folder:
        fill(folder, value)


def read(target):
    bundle = SealedBundle(target, "", 1)
    (value,) = {bundle.get("about"), *(bundle.child("parts").get(name) for name in "ab")}
    return value


def litter(target):
    inside = {path.name for path in target.iterdir()} - {"parts", "about.json", "manifest.json"}
    return inside - {".gainer.lock"} | {path.name for path in target.parent.iterdir()} - {
        target.name
    }


def test_the_old_contents_go_and_the_mode_stays(target):
    target.chmod(0o700)
    with replacing(target) as folder:
        assert folder.stat().st_mode & 0o777 == 0o700
        fill(folder, 1)
    assert (read(target), target.stat().st_mode & 0o777, litter(target)) == (1, 0o700, set())
    assert not (target / "parts/only-0.json").exists()


def test_a_second_writer_leaves_the_first_alone(target):
    with replacing(target) as first:
        fill(first, 1)
        write(target, 2)
        assert read(target) == 2
    assert (read(target), litter(target)) == (1, set())


def test_a_reader_among_writers_sees_one_whole_version(target):
    def keep_writing(first):
        for value in range(first, first + 15):
            write(target, value)

    writers = [fork.Process(target=keep_writing, args=[first]) for first in (100, 200, 300)]
    for writer in writers:
        writer.start()
    while any(writer.is_alive() for writer in writers):
        read_steadily(target, lambda: read(target))
    assert [writer.exitcode for writer in writers] == [0] * 3
    assert read(target) in (114, 214, 314) and not litter(target)


def test_a_reader_starts_again_after_a_swap_and_still_reports_real_damage(target):
    def read_across_a_swap():
        first = Bundle(target).get("about")
        if first == 0:
            write(target, 1)
        return first, Bundle(target / "parts").get("a")

    assert read_steadily(target, read_across_a_swap) == (1, 1)
    for name in ("about.json", "manifest.json"):
        (target / name).unlink()
        with pytest.raises(InputError, match=f"damaged: {name}"):
            read_steadily(target, lambda: read(target))


def test_the_next_writer_clears_what_a_killed_one_left(target):
    def die():
        with replacing(target) as folder:
            fill(folder, 1)
            os.kill(os.getpid(), signal.SIGKILL)

    (child := fork.Process(target=die)).start()
    child.join()
    assert read(target) == 0 and litter(target)
    write(target, 2)
    assert (read(target), litter(target)) == (2, set())


def test_an_interrupt_during_the_swap_puts_the_old_contents_back(target, monkeypatch):
    rename = Path.rename

    def interrupt(path, destination):
        if path.name == "new" or path.match("new/manifest.json"):
            raise KeyboardInterrupt
        return rename(path, destination)

    monkeypatch.setattr(swapping, "_exchange", lambda *_: False)
    monkeypatch.setattr(Path, "rename", interrupt)
    with pytest.raises(KeyboardInterrupt):
        write(target, 1)
    assert (read(target), litter(target)) == (0, set())


@pytest.mark.parametrize(("code", "remedy"), [(errno.ENOSPC, "Free some"), (errno.EIO, "Check")])
def test_a_failed_copy_is_one_sentence(target, code, remedy):
    def fail(source, _):
        raise OSError(code, os.strerror(code), source)

    with pytest.raises(GainerError) as error, replacing(target) as folder:
        shutil.copytree(target / "parts", folder / "parts", copy_function=fail)
    assert str(error.value).startswith(f"Cannot write {target}: {os.strerror(code)}. {remedy}")
    assert (read(target), litter(target)) == (0, set())


def test_scratch_names():
    own = [".gainer.lock", ".gainer.0123456789ab.partial/new/a.json", "lost+found/1"]
    assert all(map(is_scratch, own)) and not any(map(is_scratch, ["a.partial", ".gainer.txt"]))


def test_a_folder_beside_the_target_is_never_taken_for_scratch(tmp_path):
    (tmp_path / ".m.notes.partial/new").mkdir(parents=True)
    write(tmp_path / "m", 1)
    assert (tmp_path / ".m.notes.partial/new").exists()
