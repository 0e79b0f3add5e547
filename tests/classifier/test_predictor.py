"""A saved gainer-plus: without torch, on a pipe, on several processes, and in other programs."""

import json
import multiprocessing
import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from gainer_cli import GainerClassifier
from gainer_cli.artifacts.hashing import files_under
from gainer_cli.text import encoder_export

TEXTS = ["I forgot my password", "charged twice on one invoice", "where is my parcel", "", "日本"]
HEAVY = {"torch", "transformers", "sklearn", "pandas", "pyarrow", "hydra", "nltk"}
PIPES = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)


def gainer(*arguments):
    return [sys.executable, "-m", "gainer_cli", *map(str, arguments)]


def test_predicting_imports_nothing_heavy(plus_model):
    typed = [sys.executable, "-X", "importtime", *gainer("predict", plus_model, "--explain")[1:]]
    result = subprocess.run(typed, input="my parcel", capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert imported & HEAVY == set()
    assert "onnxruntime" in imported and "neighbour_rows" in result.stdout


@pytest.mark.parametrize("options", [[], ["--jobs", "2"], ["--text", "text"]])
def test_a_pipe_is_answered_line_by_line(plus_model, options):
    with subprocess.Popen(gainer("predict", plus_model, *options), text=True, **PIPES) as process:
        process.stdin.write("text\n" if "--text" in options else "")
        for number, text in enumerate(TEXTS[:3]):
            print(text, file=process.stdin, flush=True)
            if number == 0:
                assert process.stdout.readline() == "text,predicted,confidence\n"
            assert process.stdout.readline().startswith(f"{text},")
        process.stdout.close()
        print("nobody reads the answer to this", file=process.stdin, flush=True)
        assert process.stderr.read() == ""


def test_a_mistake_on_a_pipe_is_reported(plus_model):
    result = subprocess.run(gainer("predict", plus_model), input=b"\xff\n", capture_output=True)
    assert result.returncode == 2 and b"--encoding" in result.stderr


def test_jobs_change_no_answer(plus_model, predict):
    lines, options = "\n".join(TEXTS), ["--top-k", 2, "--explain"]
    shared = predict(plus_model, *options, "--jobs", 2, stdin=lines)
    assert shared.out == predict(plus_model, *options, stdin=lines).out


def test_an_answer_owes_nothing_to_its_batch(plus_model, tickets):
    classifier, texts = GainerClassifier.load(plus_model), [text[5:] for text, _ in tickets]
    alone = np.vstack([classifier.predict_proba([text]) for text in texts])
    np.testing.assert_allclose(classifier.predict_proba(texts), alone, atol=1e-5)


def test_the_eval_stage_falls_back_to_the_prior_too(command, write_csv, tickets):
    unknown = [("." * (n + 1), "billing") for n in range(30)]
    file = write_csv("data.csv", "text,label", tickets + unknown)
    typed = ["--file", file, "--text", "text", "--label", "label", "model=tfidf-svm", "--json"]
    path = Path(json.loads(command("eval", *typed).out)["path"])
    rows = pd.read_csv(path / "predictions.csv").query("text.str.startswith('.')", engine="python")
    assert len(rows) and set(zip(rows.predicted, rows.confidence, strict=True)) == {
        ("billing", 0.5)
    }


@pytest.mark.parametrize("model", ["gainer-plus", "tfidf-svm", "sgr", "induct-gcn", "fasttext"])
def test_no_text_is_saved_unless_asked_for(fit, predict, command, tickets, model):
    settings = f"model={model} split=all train.epochs=3 vectors.size=8"
    fit(tickets, settings)
    content = b"".join(file.read_bytes() for file in files_under(Path("model")).values())
    assert not any(json.dumps(text)[1:-1].encode() in content for text, _ in tickets if " " in text)
    assert not json.loads(command("inspect", "model", "--json").out)["holds_texts"]
    without = predict("model", "--explain", stdin=TEXTS[0]).rows[0]
    fit(tickets, f"{settings} keep_texts=true")
    assert json.loads(command("inspect", "model", "--json").out)["holds_texts"] == ("plus" in model)
    assert predict("model", stdin=TEXTS[0]).rows[0].items() < without.items()
    assert not without["explanation"].startswith("nearest")


def test_an_encoder_that_cannot_be_exported_stays_on_torch(
    fit, predict, command, tickets, tiny_encoder, plus_model, monkeypatch
):
    monkeypatch.setattr(encoder_export, "_traced", lambda *arguments: 1 / 0)
    monkeypatch.setenv("GAINER_CACHE", "an empty cache")
    assert "needs torch" in fit(tickets, f"model=gainer-plus encoder='{tiny_encoder}'")["err"]
    lines = "\n".join(TEXTS[:3])
    assert predict("model", stdin=lines).labels == predict(plus_model, stdin=lines).labels
    assert "could not be exported" in command("export", "model", "-o", "dist").err


def test_inspect_says_what_the_model_is(command, plus_model, tiny_encoder):
    result = json.loads(command("inspect", plus_model, "--json").out)
    assert [(each["label"], each["n"]) for each in result["classes"]] == [
        ("account", 30),
        ("billing", 30),
        ("delivery", 30),
    ]
    assert result["bytes"] == sum(file.stat().st_size for file in files_under(plus_model).values())
    assert result["encoder"] == {"name": str(tiny_encoder), "onnx": "int8"}
    shown = command("inspect", plus_model).out
    assert f"accuracy {100 * result['validation']['accuracy']:.1f}%" in shown
    assert "holds no training text" in shown and "text: text" in shown


@pytest.fixture(scope="module", params=["gainer-plus", "encoder-dnn"])
def fitted(request, tickets, tiny_encoder):
    settings = {"encoder": str(tiny_encoder), "overrides": ["split=all", "train.epochs=3"]}
    return GainerClassifier(request.param, **settings).fit(*zip(*tickets, strict=True))


def test_a_fitted_classifier_needs_no_folder(tickets, tmp_path, monkeypatch):
    (scratch := tmp_path / "scratch").mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    classifier = GainerClassifier("sgr", encoder="none", overrides=["split=all", "train.epochs=3"])
    classifier.fit(*zip(*tickets, strict=True))
    assert not any(scratch.glob("gainer-*")) and len(classifier.predict(TEXTS)) == len(TEXTS)


def test_it_pickles_and_works_on_threads(fitted):
    expected, copy = fitted.predict_proba(TEXTS), pickle.loads(pickle.dumps(fitted))
    with ThreadPoolExecutor(4) as pool:
        for probabilities in pool.map(copy.predict_proba, [TEXTS] * 16):
            np.testing.assert_allclose(probabilities, expected, atol=1e-6)


@pytest.mark.filterwarnings("ignore:.*fork.*:DeprecationWarning")
def test_it_survives_a_fork(fitted):
    import torch

    threads = torch.get_num_threads()
    torch.set_num_threads(2)
    expected, context = fitted.predict_proba(TEXTS * 50), multiprocessing.get_context("fork")
    results = context.Queue()
    child = context.Process(
        target=lambda: results.put(fitted.predict_proba(TEXTS * 50)), daemon=True
    )
    child.start()
    torch.set_num_threads(threads)
    np.testing.assert_allclose(results.get(timeout=60), expected, atol=1e-2)
    child.join()
    likeliest = zip(TEXTS, fitted.classes_[expected.argmax(1)], strict=False)
    assert list(fitted.predict(TEXTS)) == [label if text else None for text, label in likeliest]


def test_threads_fit_side_by_side(tickets):
    def probabilities(seed):
        classifier = GainerClassifier(encoder="none", seed=seed, overrides=["split=random"])
        return classifier.fit(*zip(*tickets, strict=True)).predict_proba(TEXTS)

    with ThreadPoolExecutor(3) as pool:
        np.testing.assert_array_equal(
            list(pool.map(probabilities, range(3))), [*map(probabilities, range(3))]
        )


def test_it_fits_inside_a_hydra_application(tickets, tmp_path):
    import hydra

    from gainer_cli.config import own_hydra

    for cached in (own_hydra._composition, own_hydra._listed, own_hydra._repository):
        cached.cache_clear()
    (tmp_path / "mine.yaml").write_text("answer: 42")
    with hydra.initialize_config_dir(str(tmp_path), version_base=None):
        classifier = GainerClassifier(encoder="none", overrides=["split=all"])
        assert classifier.fit(*zip(*tickets, strict=True)).predict(TEXTS[:1]) == ["account"]
        assert hydra.compose("mine").answer == 42


def test_dask_labels_a_file_in_partitions(plus_model, tickets):
    import dask.dataframe as dd
    from dask.distributed import Client

    classifier, frame = (
        GainerClassifier.load(plus_model),
        pd.DataFrame(tickets, columns=["text", "y"]),
    )
    frame.to_csv("large.csv", index=False)

    def label(part, classifier):
        return part.assign(predicted=classifier.predict(part["text"]))

    local = {"host": "127.0.0.1", "dashboard_address": None, "threads_per_worker": 1}
    with Client(n_workers=2, **local) as client:
        table = dd.read_csv("large.csv", blocksize=2000)
        shared = client.scatter(classifier, broadcast=True)
        labelled = table.map_partitions(label, shared, meta=table._meta.assign(predicted=""))
        assert table.npartitions > 2
        assert labelled.compute()["predicted"].tolist() == classifier.predict(frame.text).tolist()


def test_cut_texts_are_counted(plus_model, predict):
    assert "1 text(s) were cut" in predict(plus_model, stdin=f"{'ab ' * 1100}\n{'ab ' * 900}").err
