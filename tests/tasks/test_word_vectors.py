from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from gainer_cli.classifier.estimator import GainerClassifier
from gainer_cli.config.compose import compose
from gainer_cli.errors import InputError, MissingDataError
from gainer_cli.pipeline import open_task
from gainer_cli.text.vectors import WordVectors

spacy = pytest.importorskip("spacy")

# In order of frequency. "quokka" is in no text of the example.
SPELLINGS = ["my", "The", "order", "the", "password", "quokka"]
TABLE = np.random.default_rng(0).normal(size=(len(SPELLINGS), 4)).astype(np.float16)


@pytest.fixture(scope="module")
def spacy_folder(tmp_path_factory):
    pipeline, folder = spacy.blank("en"), tmp_path_factory.mktemp("spacy")
    for word, vector in zip(SPELLINGS, TABLE, strict=True):
        pipeline.vocab.set_vector(word, vector.astype(np.float32))
    pipeline.to_disk(folder)
    return folder


@pytest.fixture
def task_with(workspace, spacy_folder, tiny_encoder):
    def task_with(overrides, workspace=workspace):
        fixed = f"encoder={tiny_encoder} encoder.precision=float32 vectors.size=8"
        typed = f"{fixed} vectors.spacy_model={spacy_folder} {overrides}"
        return open_task(compose(typed.split(), workspace), workspace)

    return task_with


def test_spacy_gives_the_commonest_spelling_in_lower_case(task_with):
    vectors = WordVectors.read(task_with("vectors=spacy").graph_parts(), "cpu")
    np.testing.assert_array_equal(vectors.look_up(["the", "quokka"]), TABLE[[1, 5]])
    assert not vectors.has("zzz")


@pytest.mark.parametrize("other", ["encoder", "svd"])
def test_joined_sources_are_each_source_centred_on_the_corpus(task_with, other):
    task = task_with(f"vectors=spacy+{other}")
    parts = task.graph_parts()
    corpus = parts["vectors"].get("words")
    words = [*task.text.tokens.get("words"), "quokka", "zzz"]
    expected = []
    for name in ("spacy", other):
        alone = WordVectors.read(task_with(f"vectors={name}").graph_parts(), "cpu")
        known, table = normalize(alone.look_up(corpus)), normalize(alone.look_up(words))
        centre = known[known.any(axis=1)].mean(axis=0)
        expected.append(normalize(table - centre) * table.any(axis=1, keepdims=True))
    joined = WordVectors.read(parts, "cpu")
    np.testing.assert_allclose(joined.look_up(words), np.hstack(expected), atol=1e-4)
    assert joined.has("quokka") and joined.has("zzz") == (other == "encoder")


def test_a_file_joins_other_sources_in_the_document_graph(task_with, workspace, tmp_path):
    (file := tmp_path / "vectors.txt").write_text("order 1 2\npassword 2 -1\n")
    with_file = replace(workspace, vectors_file=file)
    task = task_with("model=induct-gat pretrained=true vectors=glove+svd", with_file)
    assert task.graph_parts()["word_features"].get("features").shape[1] == 2 + 8
    with pytest.raises(InputError, match="goes with vectors=glove"):
        task_with("vectors=spacy+svd", with_file)


def test_a_saved_model_carries_its_sources(spacy_folder, tmp_path, monkeypatch):
    monkeypatch.setenv("GAINER_OUTPUTS", str(tmp_path / "outputs"))
    overrides = ["vectors=spacy+svd", f"vectors.spacy_model={spacy_folder}", "split=all"]
    model = GainerClassifier("sgr", overrides=[*overrides, "train.epochs=2", "radius=fixed"])
    model.fit(["my order", "the order", "my password", "the password"], ["a", "a", "b", "b"])
    model.save(tmp_path / "model")
    monkeypatch.delattr(spacy, "load")
    quokka, unknown = GainerClassifier.load(tmp_path / "model").predict_proba(["quokka", "zzz"])
    assert unknown.tolist() == [0.5, 0.5] != quokka.tolist()


def test_mistakes_are_named(task_with, tmp_path):
    with pytest.raises(InputError, match="spacey"):
        task_with("vectors=spacey+svd")
    with pytest.raises(MissingDataError, match="spacy download absent_model"):
        task_with("vectors=spacy vectors.spacy_model=absent_model").graph_parts()
    spacy.blank("en").to_disk(tmp_path / "blank")
    with pytest.raises(InputError, match="has no word vectors"):
        task_with(f"vectors=spacy vectors.spacy_model={tmp_path / 'blank'}").graph_parts()
