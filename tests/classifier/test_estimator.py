import gc
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from threading import Barrier

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import FunctionTransformer

from gainer_cli import GainerClassifier
from gainer_cli.models.plus.texts import TextPlus

TEXTS = [f"sweet fruit {n}" for n in range(4)] + [f"fast ride {n}" for n in range(4)]
LABELS = ["a"] * 4 + ["b"] * 4
NEW = ["fruit", "ride"]


@pytest.fixture
def quick():
    return GainerClassifier("tfidf-svm", overrides=["split=all"])


@pytest.mark.filterwarnings("error::ResourceWarning")
def test_it_prints_nothing_and_leaves_nothing(tickets, capfd, tmp_path, monkeypatch):
    scratch = tmp_path / "scratch"
    scratch.mkdir()
    monkeypatch.setattr("tempfile.tempdir", str(scratch))
    fitted = GainerClassifier(encoder="none").fit(*zip(*tickets, strict=True))
    assert fitted.predict(["I forgot my password"]).tolist() == ["account"]
    assert fitted.validation_["n"] == 90
    del fitted
    gc.collect()
    assert capfd.readouterr() == ("", "")
    assert not any(Path().iterdir()) and not any(scratch.glob("gainer-*"))


def test_a_clone_has_the_settings_and_no_model(quick):
    copy = clone(quick.fit(TEXTS, LABELS))
    assert is_classifier(copy) and copy.get_params() == quick.get_params()
    with pytest.raises(NotFittedError):
        copy.predict(NEW)


def test_pipelines_cross_validation_and_grid_search(quick):
    body = FunctionTransformer(lambda frame: frame["body"])
    pipeline, frame = make_pipeline(body, quick), pd.DataFrame({"body": TEXTS, "n": range(8)})
    assert cross_val_score(pipeline, frame, LABELS, cv=2, scoring="roc_auc").tolist() == [1, 1]
    grid = {"model": ["tfidf-svm", "gainer-plus"], "encoder": ["none"]}
    search = GridSearchCV(quick, grid, cv=2, error_score="raise").fit(TEXTS, LABELS)
    assert search.cv_results_["mean_test_score"].tolist() == [1, 1]
    assert search.predict(NEW).tolist() == ["a", "b"]


@pytest.mark.parametrize("pair", [(10, 9), (True, False), (2.0, -3.0), ("007", "7")])
def test_labels_keep_their_type_through_saving(quick, pair):
    quick.fit(np.array(TEXTS), np.repeat(pair, 4)).save("model")
    for fitted in (quick, GainerClassifier.load("model"), pickle.loads(pickle.dumps(quick))):
        predicted = fitted.predict(NEW).tolist()
        assert predicted == list(pair) and type(predicted[0]) is type(pair[0])
        assert fitted.classes_.tolist() == sorted(pair)
        assert fitted.predict_proba(NEW).sum(axis=1) == pytest.approx(1)


def test_pandas_input_with_gaps(quick):
    frame = pd.DataFrame({"title": [None, *TEXTS], "body": "hello"}, index=range(20, 11, -1))
    labels = pd.Series([None, 1, 1, 1, 1, 2, 2, 2, 2], index=frame.index, dtype="Int64")
    for columns in ("title", ["title"], ["body", "title"]):
        assert quick.fit(frame[columns], labels).classes_.tolist() == [1, 2]
        assert quick.predict(frame[columns])[1:].tolist() == labels.tolist()[1:]
    assert quick.predict_proba([np.nan]).tolist() == [[0.5, 0.5]]
    assert quick.predict([]).shape == (0,)


def test_the_command_and_the_class_make_and_open_the_same_model(fit, predict, tickets):
    fit(tickets, "seed=3 split.folds=3")
    loaded = GainerClassifier.load("model")
    shutil.rmtree("model")
    texts, labels = zip(*tickets, strict=True)
    clone(loaded).fit(texts, labels).save("saved")
    rows = predict("saved", "data.csv").rows
    assert [row["predicted"] for row in rows] == loaded.predict(texts).tolist()
    confidence = [float(row["confidence"]) for row in rows]
    assert confidence == pytest.approx(loaded.predict_proba(texts).max(axis=1), abs=1e-4)


def test_save_destroys_nothing(quick):
    Path("notes").mkdir()
    Path("notes/mine.txt").touch()
    with pytest.raises(ValueError, match="not a gainer model"):
        quick.fit(TEXTS, LABELS).save("notes")
    assert Path("notes/mine.txt").exists()


@pytest.mark.parametrize(
    ("texts", "labels", "message"),
    [
        ("one text", ["a"], "X is one value"),
        (TEXTS, None, "y is None"),
        (TEXTS, LABELS[1:], "8 texts and y has 7"),
        (TEXTS, ["a"] * 8, "at least two"),
        (TEXTS, np.linspace(0, 1, 8), "continuous"),
        (TEXTS, 2 * np.eye(8), "8 columns"),
        (pd.DataFrame({"text": TEXTS, "size": range(8)}), LABELS, "not text"),
        ([""] * 8, LABELS, "Every text in X is empty"),
    ],
)
def test_bad_input_is_a_value_error(quick, texts, labels, message):
    with pytest.raises(ValueError, match=message):
        quick.fit(texts, labels)


def test_score_skips_the_unlabelled(quick):
    quick.fit(TEXTS, LABELS)
    assert quick.score([*NEW, *NEW, "ride"], ["a", "a", None, "", np.nan]) == 0.5
    assert quick.score(NEW, ["a", "a"], sample_weight=[3, 1]) == 0.75


def test_minus_one_is_a_class_with_a_warning(quick):
    with pytest.warns(UserWarning, match="-1 is learnt as a class"):
        assert quick.fit(TEXTS, [-1] * 4 + [1] * 4).classes_.tolist() == [-1, 1]


def test_predict_checks_the_columns(quick):
    frame = pd.DataFrame({"title": TEXTS, "body": "hello"})
    quick = pickle.loads(pickle.dumps(quick.fit(frame, LABELS)))
    assert quick.feature_names_in_.tolist() == ["title", "body"]
    for wrong in (frame[["body", "title"]], frame[["title"]], np.full((1, 3), "a"), {"title": NEW}):
        with pytest.raises(ValueError, match=r"X (has|is)"):
            quick.predict(wrong)
    assert quick.predict(NEW).tolist() == ["a", "b"]


def test_groups_stay_together():
    """Each group has its own word and an arbitrary label, which only its other rows give away."""
    texts = [f"w{group}x {word}" for group in range(40) for word in ("one", "two", "six")]
    groups = np.repeat(range(40), 3)
    classifier = GainerClassifier("tfidf-svm")
    labels = np.random.default_rng(0).permutation(40)[groups] % 2
    assert classifier.fit(texts, labels).validation_["accuracy"] > 0.8
    assert classifier.fit(texts, labels, groups=groups).validation_["accuracy"] < 0.65


@pytest.mark.parametrize("name", ["weight", "group", "text", "label", "id", "picked"])
def test_a_feature_may_have_any_name(name):
    table = pd.DataFrame({"note": ["the same words"] * 20, name: [1.0, 9.0] * 10})
    classifier = GainerClassifier(encoder="none", features=[name], overrides=["split=all"])
    classifier.fit(table, ["light", "heavy"] * 10, sample_weight=np.ones(20), groups=range(20))
    assert classifier.predict(table[:2]).tolist() == ["light", "heavy"]


def test_the_rows_reach_the_stages_without_a_table_file(quick, tmp_path, monkeypatch):
    opened, path_open = [], Path.open
    monkeypatch.setattr(Path, "open", lambda p, *a, **k: opened.append(p) or path_open(p, *a, **k))
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    assert quick.fit(TEXTS, LABELS).predict(NEW).tolist() == ["a", "b"]
    assert {path.name for path in opened if path.suffix in (".csv", ".parquet")} == {"curve.csv"}


def test_two_fits_overlap_on_two_threads(tickets, monkeypatch):
    def fitted(seed):
        classifier = GainerClassifier(encoder="none", seed=seed, overrides=["split=all"])
        return classifier.fit(*zip(*tickets[seed:], strict=True)).predict_proba(NEW)

    alone, both_training, fit = list(map(fitted, (0, 1))), Barrier(2, timeout=30), TextPlus.fit
    monkeypatch.setattr(TextPlus, "fit", lambda *args: (both_training.wait(), fit(*args))[1])
    with ThreadPoolExecutor(2) as pool:
        np.testing.assert_allclose(list(pool.map(fitted, (0, 1))), alone, atol=1e-6)
