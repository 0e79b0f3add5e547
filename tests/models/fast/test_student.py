import csv

import numpy as np
import pytest

from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.loading import EXAMPLES
from gainer_cli.models.fast.features import Features
from gainer_cli.models.margins import fit_margins
from gainer_cli.stages.train import loaded_model, model_parts, train
from gainer_cli.tables.specs import OwnFiles
from gainer_cli.text.stored import EncodedWords, Teaching

TEXTS = ["the cat sat", "a cat, a cat", "the bus left", "my bus is late"]
VECTORS = {"cat": [1, 0, 0], "kitten": [0.9, 0.1, 0], "bus": [0, 1, 0], "tram": [0, 0.9, 0.2]}
ENCODED = EncodedWords(list(VECTORS), 4, np.array(list(VECTORS.values()), np.float32))


def test_the_table_gives_what_the_features_do():
    features, rng = Features.of(TEXTS, ENCODED, 3), np.random.default_rng(0)
    words = features.x.toarray()[:, features.words]
    dense = np.hstack([features.x.toarray(), words @ features.spellings, words @ features.vectors])
    weights, slopes = rng.normal(size=(dense.shape[1], 3)), rng.normal(size=(4, 3))
    np.testing.assert_allclose(np.linalg.norm(words, axis=1), 1, rtol=1e-6)
    np.testing.assert_allclose(features.times(weights), dense @ weights, atol=1e-5)
    np.testing.assert_allclose(features.transposed_times(slopes), dense.T @ slopes, atol=1e-5)
    logits = (
        features.scorer(features.table(weights, np.arange(3.0)), len(TEXTS)).score(TEXTS).logits
    )
    np.testing.assert_allclose(logits, dense @ weights + np.arange(3), atol=0.05)


@pytest.mark.parametrize("encoded", [ENCODED, None])
def test_only_an_encoder_tells_what_an_unseen_word_means(encoded):
    features = Features.of(TEXTS, encoded, 2)
    table = features.table(*fit_margins(features, np.eye(2)[[0, 0, 1, 1]], np.ones(4)))
    scorer = features.scorer(table, 4)
    scores = scorer.score(["kitten", "tram", "kittens", "cat", "zzz"])
    assert scores.recognised.tolist() == [bool(encoded)] * 3 + [True, False]
    assert scores.signals[0] == 0 < scores.signals[3]
    if encoded:
        assert scores.logits[:4].argmax(axis=1).tolist() == [0, 1, 0, 0]


@pytest.fixture
def task_on(own_task, tmp_path):
    """The example tickets, of which one in ten has its label. `changed` rows are spoilt."""
    with (EXAMPLES / "tickets.csv").open(encoding="utf-8") as file:
        tickets = list(csv.reader(file))[1:]

    def task_on(changed=(), pool=True):
        rows = [
            (f"spoilt {row} card" if row in changed else text, "" if row % 10 else label)
            for row, (text, label) in enumerate(tickets)
            if pool or row % 10 == 0
        ]
        with (tmp_path / "rows.csv").open("w", newline="", encoding="utf-8") as file:
            csv.writer(file).writerows([("text", "label"), *rows])
        data = OwnFiles(tmp_path / "rows.csv", "label", ("text",))
        return own_task("preset=fast encoder=none", data, Workspace(tmp_path / "outputs"))

    return task_on


def test_the_teacher_sees_no_row_that_the_student_is_judged_on(task_on):
    def probabilities(changed):
        task = task_on(changed)
        task.stored.split = first.stored.split
        return Teaching.read(model_parts(task)["teaching"]).probabilities

    first = task_on()
    rows, expected = first.rows, probabilities(())
    np.testing.assert_array_equal(probabilities([*rows.validation, *rows.test]), expected)
    assert not np.allclose(probabilities(rows.train[:1]), expected)


def test_the_student_follows_the_teacher_on_the_unlabelled_rows(task_on):
    task = task_on()
    taught = Teaching.read(model_parts(task)["teaching"]).probabilities.argmax(axis=1)
    pool = task.all_items.take(task.rows.unlabelled)
    agreement = (loaded_model(task, train(task)).predict(pool).argmax(axis=1) == taught).mean()

    alone = task_on(pool=False)
    assert Teaching.read(model_parts(alone)["teaching"]).probabilities is None
    untaught = (loaded_model(alone, train(alone)).predict(pool).argmax(axis=1) == taught).mean()
    assert agreement > max(0.8, untaught + 0.1)
