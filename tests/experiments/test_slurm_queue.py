"""Waiting for jobs, with a script in place of squeue."""

import os
from types import SimpleNamespace

import pytest

from gainer_cli.errors import GainerError
from gainer_cli.experiments import slurm

pytest.importorskip("submitit")


@pytest.fixture
def collect(tmp_path, monkeypatch):
    """collect(script) waits for job 7_0, which has ended once the file `result` exists."""
    paths = SimpleNamespace(
        result_pickle=tmp_path / "result", submitted_pickle=tmp_path / "sent", stderr="log"
    )
    monkeypatch.setitem(slurm.POLL_SECONDS, "slurm", 0)
    monkeypatch.setitem(slurm.RESULT_DELAY_SECONDS, "slurm", 0)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")

    def collect(script):
        (tmp_path / "squeue").write_text(f"#!/bin/sh\ncd {tmp_path}\n{script}\n")
        (tmp_path / "squeue").chmod(0o755)
        job = SimpleNamespace(job_id="7_0", paths=paths, result=lambda: {"done": True})
        return list(slurm._collect({0: job}, "slurm"))

    return collect


ENDS_AT_THE_SECOND_CALL = "[ -e called ] && touch result; touch called"


def test_a_job_in_a_hidden_partition_is_waited_for(collect):
    script = f'{ENDS_AT_THE_SECOND_CALL}; case "$*" in *--all*) echo 7_0;; esac'
    assert collect(script) == [(0, {"done": True})]


def test_a_passing_failure_of_squeue_loses_no_job(collect):
    assert collect(f"{ENDS_AT_THE_SECOND_CALL}; exit 1") == [(0, {"done": True})]


def test_a_squeue_that_always_fails_ends_the_wait(collect, monkeypatch):
    monkeypatch.setattr(slurm, "SILENT_SECONDS", 1.0)
    monkeypatch.setitem(slurm.POLL_SECONDS, "slurm", 0.2)
    with pytest.raises(GainerError, match=r"squeue has failed.*left alone"):
        collect("echo no controller >&2; exit 1")
