"""Each check fails for a model with the fault that it looks for."""

import numpy as np
import pytest

from gainer_cli.checks import checks_for
from gainer_cli.checks.problems import CLASSES
from gainer_cli.models.texts.tfidf_svm import TfidfSVM
from gainer_cli.stages import train

IGNORES_ITS_EDGES = """
defaults: [mlp, _self_]
name: blind
runs:
  stc: {source: "nodes.mlp:MLP", graph: word, needs: {tokens: true, vectors: true}}
  coherence: {source: "nodes.mlp:MLP", graph: subgraph, needs: {encodings: true}}
"""
PREDICT, FIT, LOAD = TfidfSVM.predict, TfidfSVM.fit, TfidfSVM.load


def check_named(name, model="tfidf-svm", task="stc", **more):
    return {str(check): check for check in checks_for(model, **more)}[f"{model}-{task}-{name}"]


@pytest.mark.parametrize("task", ["tag", "stc", "coherence"])
def test_a_network_that_ignores_its_edges_only_guesses_from_the_graph(task, tmp_path):
    (tmp_path / "model").mkdir()
    (tmp_path / "model" / "blind.yaml").write_text(IGNORES_ITS_EDGES)
    with pytest.raises(AssertionError, match="Accuracy is 33%"):
        check_named("learns_from_the_graph_alone", "blind", task, config_dir=tmp_path)(tmp_path)


def guesses(self, items):
    return np.zeros((len(items), CLASSES))


def forgets(self, bundle):
    LOAD(self, bundle)
    self.predict = lambda items: 2 * PREDICT(self, items)


def divides_by_length(self, items):
    return np.where(items.tokens.lengths[:, None], PREDICT(self, items), np.inf)


def centres_its_batch(self, items):
    return PREDICT(self, items) - PREDICT(self, items).mean(0)


def needs_validation_rows(self, data):
    assert len(data.validation), "no validation rows"
    return FIT(self, data)


@pytest.mark.parametrize(
    ("method", "fault", "name", "message"),
    [
        ("predict", guesses, "learns_separate_classes", "not over 80%"),
        ("load", forgets, "predicts_the_same_once_loaded", "Saving and loading"),
        ("predict", centres_its_batch, "answers_a_new_text_alone_as_in_a_batch", "in its batch"),
        ("predict", divides_by_length, "gives_finite_logits", "not finite"),
        ("fit", needs_validation_rows, "trains_without_edges_or_validation_rows", "no validation"),
    ],
)
def test_a_faulty_model_fails_its_check(method, fault, name, message, monkeypatch, tmp_path):
    monkeypatch.setattr(TfidfSVM, method, fault)
    with pytest.raises(AssertionError, match=message):
        check_named(name, overrides=["c=[1]"])(tmp_path)


def test_a_leaked_test_label_is_noticed(monkeypatch, tmp_path):
    honest = train._data

    def leaky(task, model, rows, *others):
        return honest(task, model, np.append(rows, task.rows.test[:1]), *others)

    monkeypatch.setattr(train, "_data", leaky)
    with pytest.raises(AssertionError, match="Other test labels gave another model"):
        check_named("never_sees_a_test_label", overrides=["c=[1]"])(tmp_path)
