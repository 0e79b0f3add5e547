import errno
import json
import multiprocessing
import os
import random
import resource
import shutil
import signal
import sys
import time
from contextlib import contextmanager
from dataclasses import replace
from itertools import count
from pathlib import Path

import pytest
import torch
from threadpoolctl import threadpool_limits

from gainer_cli.artifacts import store

QUICK = "train.epochs=6 vectors.size=8 text_head.hidden=8 max_radius=4 engine=torch"
KILLS = 50

fork = multiprocessing.get_context("fork")


@pytest.fixture(autouse=True)
def one_thread():
    """A forked child cannot use its parent's pool of threads."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    with threadpool_limits(1):
        yield
    torch.set_num_threads(threads)


def outcome(result):
    files = Path(result["path"]) / "predictions.csv", Path(result["run"]) / "curve.csv"
    return [file.read_bytes() for file in files]


def is_write(event, arguments):
    opens_to_write = event == "open" and arguments[2] & (os.O_WRONLY | os.O_RDWR)
    return opens_to_write or event in ("os.mkdir", "os.rename", "os.remove", "os.rmdir")


def test_after_fifty_kills_at_random_points_the_result_is_the_same(run, workspace, tmp_path):
    settings = f"{QUICK} train.checkpoint_seconds=0"
    expected, rng, hit = outcome(run("eval", settings)), random.Random(0), []
    last_path = tmp_path / "last-path"

    def doomed(workspace, writes_left):
        def count_down(event, arguments):
            nonlocal writes_left
            if is_write(event, arguments) and str(workspace.outputs) in str(arguments[0]):
                writes_left -= 1
                if writes_left == 0:
                    last_path.write_text(str(arguments[0]))
                    os.kill(os.getpid(), signal.SIGKILL)

        sys.addaudithook(count_down)
        run("eval", settings, workspace)

    stages = {(stage,) for stage in store.STAGES}
    while len(hit) < (KILLS if stages <= set(hit) else 4 * KILLS):
        fresh = replace(workspace, outputs=tmp_path / f"after-{len(hit)}")
        for most in count(32, 4):  # it grows, so that a stage of any number of writes gets through
            child = fork.Process(target=doomed, args=(fresh, rng.randint(1, most)))
            child.start()
            child.join()
            if child.exitcode != -signal.SIGKILL:
                break
            hit.append(Path(last_path.read_text()).relative_to(fresh.outputs).parts[:1])
        assert child.exitcode == 0
        assert outcome(run("eval", settings, fresh)) == expected
    assert set(hit) >= stages


def test_eight_processes_build_each_artifact_once(run, workspace, tmp_path, monkeypatch):
    expected = outcome(run("eval", QUICK, replace(workspace, outputs=tmp_path / "alone")))
    seal, log, start = store.seal, tmp_path / "log", fork.Barrier(8)

    def logged_seal(folder, *arguments, **details):
        with log.open("a") as file:
            print(folder, file=file)
        seal(folder, *arguments, **details)

    def compete():
        start.wait()
        assert outcome(run("eval", QUICK)) == expected

    monkeypatch.setattr(store, "seal", logged_seal)
    children = [fork.Process(target=compete) for _ in range(8)]
    for child in children:
        child.start()
    for child in children:
        child.join()
    assert [child.exitcode for child in children] == [0] * 8
    assert len(log.read_text().splitlines()) == len([*workspace.outputs.glob("*/*/manifest.json")])


def test_ctrl_c_leaves_no_traceback_and_keeps_the_checkpoint(command, workspace):
    def train_until_interrupted():
        signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job ignores it
        endless = f"{QUICK} train.epochs=1000000 train.patience=0 train.checkpoint_seconds=0"
        result = command("train", *endless.split())
        assert result.status == 130 and "Traceback" not in result.err

    child = fork.Process(target=train_until_interrupted, daemon=True)
    child.start()
    give_up = time.monotonic() + 60
    try:
        while not [*workspace.outputs.glob("train/.*.checkpoint/**/*.safetensors")]:
            assert child.is_alive() and time.monotonic() < give_up
            time.sleep(0.02)
        os.kill(child.pid, signal.SIGINT)
        child.join(timeout=60)
        assert child.exitcode == 0
    finally:
        child.kill()
    left = [path.suffix for path in workspace.outputs.glob("train/*") if path.is_dir()]
    assert left == [".checkpoint"]


def test_the_command_resumes_from_its_checkpoint(command, workspace, monkeypatch):
    def interrupt(*arguments, **details):
        raise KeyboardInterrupt

    typed = ["train", *QUICK.split(), "train.checkpoint_seconds=0"]
    command("compute-radius", *typed[1:])
    with monkeypatch.context() as patch:
        patch.setattr(store, "seal", interrupt)
        assert command(*typed).status == 130
    assert "Resuming training after epoch 6" in command(*typed).err
    assert not [*workspace.outputs.glob("train/.*.checkpoint")]


@contextmanager
def disk_full_after(size):
    """The kernel fails any write that takes a file past `size` bytes."""
    before = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, before[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, before)


@pytest.mark.parametrize("size", [0, 500])
def test_a_full_disk_gives_one_message_and_loses_no_result(command, run, monkeypatch, size):
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    expected = outcome(run("eval", QUICK))
    for stage in store.STAGES:
        with disk_full_after(size):
            result = command(stage, *QUICK.split(), "--force")
        assert (result.status, result.err.count("\n")) == (1, 1)
        assert "Cannot write" in result.err and "Free some space" in result.err
    again = run("eval", QUICK)
    assert again["cached"] and outcome(again) == expected


def test_a_read_only_folder_serves_old_results_and_refuses_new_ones(command, run, monkeypatch):
    def refuse(path, *arguments, **options):
        raise OSError(errno.EROFS, os.strerror(errno.EROFS), str(path))

    run("eval", QUICK)
    monkeypatch.setattr(Path, "mkdir", refuse)
    assert "(cached)" in command("eval", *QUICK.split()).out
    result = command("eval", *QUICK.split(), "seed=1")
    assert (result.status, result.err.count("\n")) == (1, 1)
    assert "Read-only file system" in result.err and "--outputs" in result.err


def test_the_remedy_for_a_damaged_run_works(command, run):
    before = run("eval", QUICK)
    expected, weights = outcome(before), Path(before["run"]) / "model/weights.safetensors"
    shutil.rmtree(before["path"])
    weights.write_bytes(weights.read_bytes()[::-1])
    result = command("eval", *QUICK.split())
    assert result.status == 2 and "gainer clean --damaged" in result.err
    assert json.loads(command("clean", "--damaged", "--json").out)["removed"] == [before["run"]]
    assert outcome(run("eval", QUICK)) == expected


def test_a_diverging_run_gives_its_cause_and_leaves_no_result(command, workspace):
    result = command("train", *QUICK.split(), "train.lr=1e30")
    assert result.status == 1 and "Training diverged" in result.err
    assert not [*workspace.outputs.glob("train/*/manifest.json")]
