"""Figures of kind: speed, and the other libraries that they compare with."""

import json
from importlib.util import find_spec

import pytest

from gainer_cli.config.compose import compose
from gainer_cli.experiments import speed
from gainer_cli.pipeline import open_task

FIGURE = """
title: A trade
kind: speed
seeds: 1
measures: [accuracy, texts_per_second]
plot: {kind: scatter, log_x: true}
columns: [{name: Tickets, overrides: [dataset=stc-example, encoder=none]}]
rows:
  - {name: Fast, overrides: [preset=fast]}
  - {name: SVM, overrides: [model=tfidf-svm]}
  - {name: fastText, overrides: [model=fasttext-library]}
"""


@pytest.fixture(autouse=True)
def briefly(monkeypatch):
    monkeypatch.setattr(speed, "SECONDS_TIMED", 0.01)


def test_a_rerun_only_times_and_a_missing_peer_is_named(command, tmp_path, workspace, monkeypatch):
    monkeypatch.setattr("gainer_cli.models.peers.peer.find_spec", lambda name: None)
    (tmp_path / "conf" / "figure").mkdir(parents=True)
    (tmp_path / "conf" / "figure" / "mine.yaml").write_text(FIGURE)

    def reproduced():
        result = command("reproduce", "mine", "--config-dir", tmp_path / "conf", "--json")
        assert result.status == 0, result.err
        (report,) = json.loads(result.out)["reports"]
        assert any("fastText is not installed" in n and "`peers`" in n for n in report["notes"])
        trained = {f: f.stat().st_mtime_ns for f in workspace.outputs.glob("train/*/manifest.json")}
        return {(c["row"], c["measure"]): c["value"] for c in report["cells"]}, trained

    (first, trained), (second, still) = reproduced(), reproduced()
    assert len(trained) == 2 and trained == still
    assert first["Fast", "texts_per_second"] != second["Fast", "texts_per_second"]
    assert first["fastText", "accuracy"] is None
    for row, setting in (("Fast", "preset=fast"), ("SVM", "model=tfidf-svm")):
        scored = json.loads(command("eval", setting, "encoder=none", "--json").out)
        assert first[row, "accuracy"] == pytest.approx(scored["test"]["accuracy"])


@pytest.mark.parametrize(
    ("package", "settings"),
    [
        ("fasttext", "model=fasttext-library"),
        ("setfit", "model=setfit steps=2 pairs=1"),
        ("model2vec", "model=model2vec dimensions=16"),
    ],
)
def test_a_peer_is_timed_on_the_answers_that_eval_scores(
    run, workspace, tiny_encoder, package, settings
):
    if not find_spec(package):
        pytest.skip("needs the extra `peers`")
    settings += f" encoder='{tiny_encoder}'"
    scored = run("eval", settings)["test"]["accuracy"]
    timed = speed.prediction_speed(open_task(compose(settings.split(), workspace), workspace))
    assert timed["test"]["accuracy"] == pytest.approx(scored) and scored > 1 / 6
