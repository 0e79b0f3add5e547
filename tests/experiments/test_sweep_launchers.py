"""Sweeps in this process, in workers, and through submitit's local executor."""

import json
import os
import signal
from dataclasses import replace
from pathlib import Path

import pytest

from gainer_cli.config.compose import compose
from gainer_cli.config.slurm import slurm_config
from gainer_cli.experiments import cost, processes
from gainer_cli.experiments.job import Failure, Job
from gainer_cli.experiments.launcher import Launcher, choose_launcher, run_all

SVM = "model=tfidf-svm pairs=false pieces=false"
LOCAL_SLURM = "--launcher slurm launcher.executor=local launcher.cpus=1"


class KillsItsReader:
    """Kills the worker that unpickles it, as the kernel would for lack of memory."""

    def __reduce__(self):
        return signal.raise_signal, (signal.SIGKILL,)


def test_a_sweep_over_one_key_is_plotted_with_its_data(gainer_json):
    result = gainer_json(f"sweep {SVM} split.label_share=0.2,1 seed=0,1")
    plot = Path(result["plot"])
    assert plot.read_bytes().startswith(b"\x89PNG")
    cells = json.loads(plot.with_suffix(".json").read_text())["cells"]
    drawn = {c["x"]: c["value"] for c in cells if (c["row"], c["measure"]) == ("test", "accuracy")}
    best, worst = result["groups"]
    assert drawn == {1: best["test"]["accuracy"], 0.2: worst["test"]["accuracy"]}


@pytest.mark.parametrize("swept", ["seed=0,1", "pairs=true,false split.label_share=0.5,1"])
def test_other_sweeps_have_no_plot(gainer_json, swept):
    assert gainer_json(f"sweep {SVM} {swept}")["plot"] is None


def test_a_failed_run_is_reported_and_a_second_sweep_resumes(gainer_json):
    first = gainer_json(f"sweep {SVM} split=few-shot split.shots=5,1000", status=1)
    assert [failure["overrides"][-1] for failure in first["failed"]] == ["split.shots=1000"]
    second = gainer_json(f"sweep {SVM} split=few-shot split.shots=5,6")
    assert [run["cached"] for run in second["runs"]] == [True, False]


def test_a_killed_worker_fails_its_own_job_only(workspace):
    jobs = [Job(compose([f"seed={seed}"], workspace), "preprocess") for seed in range(3)]
    deadly = replace(jobs[0], config=replace(compose(["seed=9"]), tau=KillsItsReader()))
    outcomes = run_all([deadly, *jobs], workspace, Launcher(jobs=2))
    assert outcomes[0] == Failure(processes.DIED)
    assert [outcome["rows"] for outcome in outcomes[1:]] == [600] * 3
    assert len(list((workspace.outputs / "preprocess").glob("*-tokens-*/"))) == 1


@pytest.mark.parametrize(
    ("workers", "limit", "threads"), [(2, "", 4), (3, "", 2), (20, "", 1), (2, "3", 3)]
)
def test_workers_share_the_cores(monkeypatch, workers, limit, threads):
    monkeypatch.setattr(cost, "cpu_count", lambda: 8)
    monkeypatch.setenv("OMP_NUM_THREADS", limit)
    assert cost.threads_each(workers) == threads


def test_submitit_leaves_the_same_artifacts(gainer_json, workspace):
    pytest.importorskip("submitit")
    swept = f"sweep {SVM} split=few-shot split.shots=5,1000"
    remote = gainer_json(f"{swept} {LOCAL_SLURM} launcher.array_size=1", status=1)
    assert "too few" in remote["failed"][0]["error"]
    here = gainer_json(f"eval {SVM} split=few-shot split.shots=5")
    assert (here["cached"], here["path"]) == (True, remote["runs"][0]["path"])
    assert not list(workspace.outputs.rglob("*.pkl"))


def test_a_job_that_leaves_no_result_is_a_failure(workspace):
    pytest.importorskip("submitit")
    deadly = Job(replace(compose(), tau=KillsItsReader()), "preprocess")
    slurm = slurm_config(["launcher.executor=local"])
    (outcome,) = run_all([deadly], workspace, Launcher(slurm=slurm))
    assert "ended without a result" in outcome.error


def test_resources_come_from_the_files_and_then_the_command_line(add, tmp_path):
    add("slurm", "launcher", partition="long", cpus=4)
    overrides = ["tau=0.1", "launcher.cpus=8"]
    launcher, others = choose_launcher("slurm", 3, overrides, tmp_path / "conf")
    wanted = replace(slurm_config([]), partition="long", cpus=8, at_once=3)
    assert (launcher.slurm, others) == (wanted, ["tau=0.1"])


def test_resources_reach_sbatch_and_its_refusal_is_one_message(gainer, tmp_path, monkeypatch):
    pytest.importorskip("submitit")
    for name in ("sbatch", "srun"):
        (tmp_path / name).write_text(f'#!/bin/sh\ncp "$1" {tmp_path}/job\necho no room >&2\nexit 1')
        (tmp_path / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    resources = "launcher.partition=big launcher.gpus=1 launcher.memory_gb=1.5"
    status, _, err = gainer(f"sweep {SVM} seed=0,1,2 --launcher slurm --jobs 2 {resources}")
    assert status == 2
    assert "Slurm refused the jobs: no room" in err
    wanted = ["--array=0-2%2", "--partition=big", "--gpus-per-node=1", "--mem=1536M"]
    assert {f"#SBATCH {line}" for line in wanted} <= set((tmp_path / "job").read_text().split("\n"))


@pytest.mark.parametrize(
    ("overrides", "message"),
    [("", "no sbatch"), ("launcher.cpu=1", "launcher.cpus"), ("launcher.cpus=0", "cpus=0")],
)
def test_a_wrong_slurm_setup_gives_one_message(gainer, monkeypatch, overrides, message):
    pytest.importorskip("submitit")
    monkeypatch.setenv("PATH", "")
    status, _, err = gainer(f"sweep {SVM} --launcher slurm {overrides}")
    assert status == 2
    assert message in err
