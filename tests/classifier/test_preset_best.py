import json
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
import torch

from gainer_cli import GainerClassifier
from gainer_cli.config.compose import compose
from gainer_cli.errors import MissingDataError
from gainer_cli.recipes import tuning as stage
from gainer_cli.text.encoder import Encoder
from gainer_cli.training import loop
from gainer_cli.tuning import tuner
from gainer_cli.tuning.device import fastest_device
from gainer_cli.tuning.probe import Probed
from gainer_cli.tuning.recipe import Verdict
from gainer_cli.tuning.trial import Tried, best_first


def by_position(count, seed=0):
    """The fourth letter is the class. N-grams cannot tell which is the fourth."""
    rows = np.random.default_rng(seed).choice(list("abcd"), (count, 7))
    return list({" ".join(row): row[3] for row in rows}.items())


@pytest.fixture
def best(command, write_csv, tiny_encoder):
    def best(rows, *more):
        write_csv("data.csv", "text,label", rows)
        settings = [f"encoder='{tiny_encoder}'", "encoder.precision=float32", "tuning.encoders=[]"]
        columns = ["--text", "text", "--label", "label"]
        return command("fit", "data.csv", *columns, "preset=best", *settings, *more, "-o", "model")

    return best


@pytest.fixture
def learnt_from(monkeypatch):
    """The texts that an encoder has been given with gradients."""
    texts, embed = set(), Encoder.embed

    def watched(self, batch, *inner):
        texts.update(batch if torch.is_grad_enabled() else ())
        return embed(self, batch, *inner)

    monkeypatch.setattr(Encoder, "embed", watched)
    return texts


@pytest.fixture
def briefly(monkeypatch):
    monkeypatch.setattr(tuner, "EPOCHS", (2, 2))


def test_it_learns_what_the_default_cannot_and_predicts_without_torch(best, command, learnt_from):
    rows = by_position(1300)
    result = json.loads(best(rows, "--json").out)
    tuning, scores = result["tuning"], result["validation"]
    assert tuning["kept"]
    assert tuning["default"] < 0.7 < 0.9 < min(tuning["tuned"], scores["accuracy"])
    unseen = {text for text, _ in rows} - learnt_from
    assert len(unseen) == pytest.approx(2 * scores["n"], abs=4)
    assert "(tuned; ONNX" in command("inspect", "model").out

    new = by_position(100, seed=1)
    code = (
        "import sys, json; from gainer_cli import GainerClassifier as G; "
        "print(json.dumps(list(G.load('model').predict(sys.argv[1:])))); "
        "assert 'torch' not in sys.modules"
    )
    given = subprocess.check_output([sys.executable, "-c", code, *(text for text, _ in new)])
    assert np.mean(np.array(json.loads(given)) == [label for _, label in new]) > 0.9


def test_after_folds_their_choice_is_tuned_on_all_rows(best, learnt_from, monkeypatch):
    monkeypatch.setattr(tuner, "LEAST_STEPS", 120)
    monkeypatch.setattr(stage, "LEAST_PART", 1e9)  # no second recipe fits the time
    rows = by_position(700)
    result = best(rows, "split.folds=3", "split.inner_validation=0.2")
    assert "Tuning did better on the validation rows of 3 of 3 folds." in result.out
    assert {text for text, _ in rows} <= learnt_from


def test_the_default_is_kept_unless_it_is_beaten(best, tiny_encoder, briefly):
    rows = [(f"{'ab'[i % 2] * 3} {i} z", "xy"[i % 2]) for i in range(120)]
    assert "100.0%. The default model is kept." in best(rows, "split=random").out
    default = GainerClassifier(overrides=[f"encoder='{tiny_encoder}'", "split=random"])
    default.overrides.append("encoder.precision=float32")
    default.fit(*zip(*rows, strict=True))
    texts = ["aaa", "bb a", "7"]
    saved = GainerClassifier.load("model")
    np.testing.assert_allclose(saved.predict_proba(texts), default.predict_proba(texts), atol=1e-5)


def test_an_interrupted_fit_resumes_without_another_trial(best, monkeypatch, briefly):
    monkeypatch.setattr(loop, "LEAST_SECONDS_BETWEEN_CHECKPOINTS_IN_AN_EPOCH", 0)
    monkeypatch.setattr(tuner, "CHECKPOINT_SECONDS", 0)
    save = loop.checkpoint.save

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch:
        patch.setattr(loop.checkpoint, "save", save_and_stop)
        stopped = best(by_position(200), "split=random")
    assert stopped.status == 130
    assert "Tried" in stopped.err
    again = best(by_position(200), "split=random")
    assert again.status == 0
    assert "Resuming training after epoch 0 and 1 batches" in again.err
    assert "Tried" not in again.err


@pytest.mark.parametrize(("loss", "first"), [(0.329, "large"), (0.36, "small")])
def test_a_close_trial_goes_to_the_larger_encoder(loss, first):
    small = Tried("small", Probed(0.326, 0), 33_000_000)
    large = Tried("large", Probed(loss, 0), 110_000_000)
    assert best_first([small, large])[0].recipe == first


def test_tags_are_judged_by_micro_f1(best, briefly):
    rows = [(text, f"{text[0]};{text[2].upper()}2") for text, _ in by_position(150)]
    assert "Its micro F1 on" in best(rows, "--tags", ";", "split=random").out


@pytest.mark.parametrize(
    ("rows", "more", "said"),
    [(24, [], "too few labelled rows"), (120, ["--time", "0.0001"], "too little time")],
)
def test_it_says_why_it_did_not_tune(best, learnt_from, rows, more, said):
    result = best(by_position(rows), "split=random", *more)
    assert said in result.out
    assert "The default model is kept." in result.out
    assert not learnt_from


@pytest.mark.parametrize(
    ("more", "said"),
    [
        (["encoder=none"], "tunes an encoder"),
        (["model=sgr"], "this is sgr on task=stc"),
        (["task=coherence"], "on task=coherence"),
        (["preset=default", "--time", "5"], "--time is the budget of preset=best"),
        (["--time", "0"], "Give minutes above 0"),
    ],
)
def test_what_cannot_be_tuned_is_refused(best, more, said):
    result = best(by_position(30), *more)
    assert result.status == 2
    assert said in result.err


@pytest.mark.parametrize(("gains", "assessed"), [("+--", "default"), ("+-+", "tuned")])
def test_all_folds_assess_the_side_that_is_saved(gains, assessed):
    sides = {"+": ("tuned", "default"), "-": ("default", "tuned")}
    folds = [stage.Tuned(sides[g][0], Verdict(g == "+", ""), sides[g][1]) for g in gains]
    assert stage.as_most_choose(folds) == [assessed] * 3


def test_a_class_with_only_its_name_keeps_the_default(best, learnt_from):
    Path("classes.txt").write_text("a\nb\nc\nd\nrefund: money back\n")
    result = best(by_position(120), "split=random", "--classes", "classes.txt")
    assert "Tuning needs labelled rows of 'refund'. The default model is kept." in result.out
    assert not learnt_from


@pytest.mark.parametrize("change", ["class_names", "an encoder arrives"])
def test_the_trial_is_made_again_after_a_change(best, tiny_encoder, monkeypatch, briefly, change):
    settings = ["split=random", "tuning.encoders=[mpnet]"]

    def unreachable(config):
        raise MissingDataError("offline")

    monkeypatch.setattr(stage, "pinned", unreachable)
    assert "cannot be fetched" in best(by_position(80), *settings).err
    again = best(by_position(80), *settings).err
    assert "cannot be fetched" in again and "Tried" not in again
    if change == "class_names":
        settings.append("class_names=false")
    else:
        monkeypatch.setattr(stage, "pinned", lambda config: replace(config, name=str(tiny_encoder)))
    assert "Tried" in best(by_position(80), *settings).err


def test_it_is_refused_after_a_cached_run_too(command):
    assert command("train", "model=tfidf-svm").status == 0
    assert "this is tfidf-svm" in command("train", "model=tfidf-svm", "preset=best").err


@pytest.mark.parametrize(
    ("settings", "present", "device"),
    [
        (["preset=best"], True, "cuda"),
        (["preset=best"], False, "cpu"),
        (["preset=best", "device=cuda:1"], True, "cuda:1"),
        (["preset=best", "device=cpu"], True, "cpu"),
        ([], True, "cpu"),
    ],
)
def test_only_tuning_takes_a_gpu_unasked(monkeypatch, settings, present, device):
    monkeypatch.setattr(torch.cuda, "is_available", lambda: present)
    assert fastest_device(compose(settings)) == device
