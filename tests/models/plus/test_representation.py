"""Two encoders, their inner layers, and the early exit."""

import json
import shutil
from dataclasses import replace

import numpy as np
import pytest
import torch
from scipy import sparse
from sklearn.linear_model import Ridge
from sklearn.model_selection import LeaveOneOut, cross_val_predict
from transformers import AutoModel, AutoTokenizer

from gainer_cli import GainerClassifier
from gainer_cli.graphs.text_graph import TextGraph
from gainer_cli.models.plus.early_exit import exit_rule
from gainer_cli.runtime.encoder import OnnxEncoder
from gainer_cli.runtime.products import unit_rows
from gainer_cli.runtime.scores import Scores
from gainer_cli.saved.inspecting import describe
from gainer_cli.text.encoder import Encoder, EncoderConfig
from gainer_cli.text.encoder_export import cut_to, export
from gainer_cli.text.encodings import NamedEncoder
from gainer_cli.text.tiny_encoder import write_tiny_encoder
from gainer_cli.training import layer_choice

TEXTS = ["where is my parcel", "ok", "charged twice for one order"]


@pytest.fixture(scope="module")
def deep_encoder(tmp_path_factory):
    write_tiny_encoder(folder := tmp_path_factory.mktemp("deep-encoder"), layers=4)
    return folder


def test_an_inner_layer_is_the_mean_of_its_token_states_with_or_without_the_top(deep_encoder):
    exported = export(Encoder(EncoderConfig(str(deep_encoder))), in_8_bits=False, inner=True)
    assert exported.layers == [4, 3, 2]
    model, tokenize = (each.from_pretrained(deep_encoder) for each in (AutoModel, AutoTokenizer))
    cut = cut_to(exported.encoder, exported.encoder.outputs[1:])
    assert len(cut.graph) < len(exported.encoder.graph) and b"layer.3" not in cut.graph
    for text in TEXTS:
        with torch.no_grad():
            states = model(**tokenize(text, return_tensors="pt"), output_hidden_states=True)
        expected = np.hstack([states.hidden_states[k].mean(1) for k in (4, 3, 2)])
        np.testing.assert_allclose(exported.encoder.encode([text]), expected, atol=1e-5)
        np.testing.assert_allclose(cut.encode([text]), expected[:, 32:], atol=1e-5)


def test_ridge_and_its_left_out_fits_are_scikit_learns():
    rng = np.random.default_rng(0)
    x, y, weights = rng.normal(size=(40, 6)), rng.normal(size=(40, 3)), rng.random(40)
    variance = np.trace(np.cov(x.T, aweights=weights, bias=True))
    weight, bias = layer_choice.ridge(x.astype(np.float32), [6], sparse.csr_array(y), weights)
    expected = Ridge(alpha=layer_choice.PENALTY * variance).fit(x, y, weights).predict(x)
    np.testing.assert_allclose(x @ weight + bias, expected, atol=1e-4)

    x, y = x - x.mean(0), y - y.mean(0)
    expected = cross_val_predict(Ridge(alpha=2), x, y, cv=LeaveOneOut())
    np.testing.assert_allclose(layer_choice._leave_one_out(x, x.T @ x, y, 2), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("telling", "kept"),
    [([(1, 0)], [[], [0, 1, 2]]), ([(1, 2)], [[], [1, 2]]), ([(0, 0), (1, 0)], [[0, 1, 2], []])],
)
def test_the_cheapest_layers_that_tell_the_classes_apart_are_kept(telling, kept):
    rng = np.random.default_rng(0)
    labels, encodings = rng.integers(3, size=300), rng.normal(size=(2, 300, 3, 8))
    for encoder, layer in telling:
        encodings[encoder, :, layer] += 9 * np.eye(3, 8)[labels]
    described = [NamedEncoder({}, "int8", layers, 8) for layers in ([6, 4, 3], [12, 9, 6])]
    assert layer_choice.choose(described, list(encodings), labels).places == kept


def test_an_encoder_whose_vectors_crowd_together_counts_as_much_as_another():
    rng = np.random.default_rng(0)
    wide, narrow = unit_rows(rng.normal(size=(200, 16))), unit_rows(rng.normal(size=(200, 16)) + 9)
    graph = TextGraph.of_encodings(np.hstack([wide, narrow]), [16, 16], 5)
    shares = [block.var(axis=0).sum() for block in np.hsplit(graph.features, 2)]
    assert shares == pytest.approx([0.5, 0.5], abs=0.03)
    assert np.linalg.norm(graph.offset) < 0.4


def test_the_exit_costs_new_rows_at_most_a_fifth_of_a_point():
    def rows(count):
        """The blend sees what the table sees and more, and both give true log-odds."""
        labels = rng.integers(2, size=count)
        first, second = (2 * m * rng.normal(m * (2 * labels - 1)) for m in (1.2, 1.0))
        table, blend = (np.column_stack([0 * each, each]) for each in (first, first + second))
        return Scores(table, np.ones(count, bool)), blend, labels

    rng, costs = np.random.default_rng(0), []
    table, blend, labels = rows(100_000)
    for _ in range(10):
        rule = exit_rule(*rows(800))
        leaves = abs(table.logits[:, 1]) >= rule.margin
        assert leaves.mean() == pytest.approx(rule.share, abs=0.06) and rule.share > 0.3
        assert 0.6 < rule.scale < 1.5
        late, early = ((each.argmax(1) == labels)[leaves].sum() for each in (blend, table.logits))
        costs.append((late - early) / len(labels))
    assert 0 < np.mean(costs) < 0.002


@pytest.fixture(scope="module")
def cascade(deep_encoder, tiny_encoder):
    """Two in three texts have their class's own word, and the others leave the table guessing."""
    rng = np.random.default_rng(0)
    words, labels = [f"w{n}" for n in range(40)], rng.integers(3, size=1500)
    texts = [
        " ".join([*rng.choice(words, 3), *[("pay", "ship", "login")[c]] * (row % 3 > 0)])
        for row, c in enumerate(labels)
    ]
    overrides = [f"encoder.second='{deep_encoder}'"]
    fitted = GainerClassifier(encoder=str(tiny_encoder), overrides=overrides)
    return fitted.fit(texts[:1300], labels[:1300]), texts[1300:]


def test_easy_texts_are_not_encoded_and_no_option_or_batch_changes_an_answer(cascade, monkeypatch):
    (classifier, texts), encoded, encode = cascade, set(), OnnxEncoder.encode
    monkeypatch.setattr(OnnxEncoder, "encode", lambda e, t: encoded.update(t) or encode(e, t))
    together = classifier.answer(texts)
    share = describe(classifier._saved)["early_share"]
    assert 1 - len(encoded) / len(texts) == pytest.approx(share, abs=0.1) and share > 0.6
    assert [classifier.answer([text])[0] for text in texts[:20]] == together[:20]
    for more in (classifier.answer(texts, reject=0), classifier.explain(texts[:9])):
        assert [{key: row[key] for key in together[0]} for row in more] == together[: len(more)]
    assert encoded >= set(texts)


def test_the_saved_model_holds_only_the_layers_that_it_reads(cascade):
    saved = cascade[0]._saved
    members, described = saved.predictor.scorer.encoder.members, describe(saved)["encoders"]
    assert [len(each.outputs) for each in members] == [len(each["layers"]) for each in described]
    assert sum(name.endswith(".onnx") for name in saved.files) == len(described)


def test_an_encoder_is_exported_once_for_all_outputs_folders(
    run, workspace, tiny_encoder, tmp_path, monkeypatch
):
    def exported(name):
        own = replace(workspace, outputs=tmp_path / name)
        run("preprocess", f"model=gainer-plus encoder='{tiny_encoder}'", own)
        return next(own.outputs.rglob("encoder.onnx")).read_bytes()

    monkeypatch.setenv("GAINER_CACHE", str(cache := tmp_path / "cache"))
    first = exported("first")
    (manifest,) = cache.rglob("manifest.json")
    created = json.loads(manifest.read_text())
    assert exported("second") == first and json.loads(manifest.read_text()) == created
    next(cache.rglob("encoder.onnx")).write_bytes(b"damaged")
    assert exported("after damage") == first
    shutil.rmtree(cache)
    cache.write_text("a file where the folder would be")
    assert exported("without a cache") == first
