"""The models on a graph of all texts, each against its equations worked densely."""

from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from torch.nn.functional import elu, layer_norm, normalize
from transformers import AutoModel, AutoTokenizer

from gainer_cli.config.compose import compose
from gainer_cli.config.report_files import read_reports
from gainer_cli.config.workspace import Workspace
from gainer_cli.errors import InputError
from gainer_cli.models import registry
from gainer_cli.models.texts import serial
from gainer_cli.recipes.tuned_start import fine_tuning_config
from gainer_cli.stages.train import setup_of, train
from gainer_cli.tables.specs import OwnFiles
from gainer_cli.text.biterms import BitermTopics

RNG = np.random.default_rng(0)
WORDS = [["cat", "dog", "hen", "runs"], ["oak", "elm", "fir", "grows"]]
TEXTS = [" ".join(RNG.choice([*WORDS[t % 2], "the"], 3 + t % 5)) for t in range(40)]
TEXTS[7:9] = ["?", "dog"]
SMALL = "graph.min_count=1 text.cleaning=words train.epochs=3 train.lr=0.01 hidden=6"
STAGED = "gcn_hidden=5 gcn_epochs=20 gcn_lr=0.1"


@pytest.fixture(scope="module")
def fit(tmp_path_factory, tiny_encoder, own_task):
    folder = tmp_path_factory.mktemp("transductive")
    rows = "".join(f"{text},{t % 2}\n" for t, text in enumerate(TEXTS))
    (folder / "rows.csv").write_text(f"text,label\n{rows}")
    data = OwnFiles(folder / "rows.csv", "label", ("text",))
    workspace = Workspace(folder / "outputs", folder / "data", None)
    encoder = f"encoder={tiny_encoder} encoder.precision=float32 encoder.pooling=first"

    def fit(overrides):
        task = own_task(f"{encoder} {overrides}", data, workspace)
        with torch.enable_grad():
            run = train(task)
        model = registry.create(setup_of(task))
        model.load(run.child("model"))
        logits, parts = torch.from_numpy(model.predict(task.all_items)), model.setup.parts
        return SimpleNamespace(task=task, run=run, model=model, logits=logits, parts=parts)

    return fit


@pytest.fixture(autouse=True)
def no_gradients():
    with torch.no_grad():
        yield


def close(found, expected):
    np.testing.assert_allclose(found, expected, rtol=1e-3, atol=2e-4)


def looped(part, normalised=True):
    a = torch.from_numpy(part.get("adjacency").toarray()).float()
    a += torch.eye(len(a))
    return a / (a.sum(0)[:, None] * a.sum(0)).sqrt() if normalised else a


def word_states(fitted, states, text):
    words = fitted.parts["graph"].get("words")
    return states[[len(TEXTS) + words.index(word) for word in text.split() if word in words]]


def encoded(module, folder):
    """Each text alone, through the Hugging Face model inside `module`."""
    tokenizer, kind = AutoTokenizer.from_pretrained(folder), type(AutoModel.from_pretrained(folder))
    network = next(m for m in module.modules() if isinstance(m, kind))
    first = [network(**tokenizer(text, return_tensors="pt"))[0][0, 0] for text in TEXTS]
    return layer_norm(torch.stack(first), [32])


def test_stgcn_adds_topic_nodes_to_the_graph_of_textgcn(fit):
    plain, fitted = (fit(f"model={m} {SMALL}") for m in ("textgcn", "stgcn graph.topics=2"))
    tokens = fitted.task.all_items.tokens
    tokens = tokens.within(tokens.vocabulary())
    topics = BitermTopics.of(tokens, 2, seed=0)
    edges = np.vstack([topics.mixtures(tokens), topics.phi])
    before = plain.parts["graph"].get("adjacency").toarray()
    expected = np.block([[before, edges], [edges.T, np.zeros((2, 2))]])
    close(fitted.parts["graph"].get("adjacency").toarray(), expected)

    a, (w1, w2, b1, b2) = looped(fitted.parts["graph"]), fitted.model.network.parameters()
    close(fitted.logits, (a @ (a @ w1 + b1).relu() @ w2 + b2)[: len(TEXTS)])


@pytest.mark.parametrize("name", ["stgcn-bilstm", "stgcn-bert-bilstm"])
def test_the_bilstm_reads_the_states_of_stgcn(fit, name):
    fitted = fit(f"model={name} {SMALL} {STAGED}")
    gcn = fit(f"model=stgcn {SMALL} hidden=5 train.epochs=20 train.lr=0.1")
    w1, _, b1, _ = gcn.model.network.parameters()
    states = (looped(gcn.parts["graph"]) @ w1 + b1).relu()
    states /= states.square().mean().sqrt()

    net, lstm = fitted.model.network, torch.nn.LSTM(5, 6, bidirectional=True)
    forward, backward = (each.state_dict() for each in net.recur.directions)
    lstm.load_state_dict(forward | {f"{key}_reverse": value for key, value in backward.items()})
    (w, b, c), (weight, bias) = net.score.parameters(), net.head.parameters()
    for t, text in enumerate(TEXTS):
        x = word_states(fitted, states, text)
        h = lstm(x)[0] if len(x) else torch.zeros(1, 12)
        joined = [((h @ w + b).tanh() @ c)[:, 0].softmax(0) @ h, states[t]]
        if "bert" in name:
            joined.append(torch.from_numpy(fitted.parts["text_states"].get("states")[t]))
        close(fitted.logits[t], torch.cat(joined) @ weight + bias)


@pytest.mark.parametrize("finetune", [True, False])
@pytest.mark.parametrize("joint", [False, True])
def test_bertgcn_mixes_a_gcn_with_the_encoders_head(fit, tiny_encoder, joint, finetune):
    tuning = f"features.finetune={finetune} features.finetune_lr=0.01"
    fitted = fit(f"model=bertgcn {SMALL} {tuning} joint={joint} train.batch_size=8 encoder_lr=0.01")
    tuned = fit("model=transformer train.epochs=3 train.lr=0.01")
    net = fitted.model.network
    start = tuned.model.network if finetune else AutoModel.from_pretrained(tiny_encoder)
    before, x = encoded(start, tiny_encoder), encoded(net if joint else start, tiny_encoder)
    close(fitted.parts["text_states"].get("states"), before)
    assert ((x - before).abs().max() > 0.01) == joint

    a = looped(fitted.parts["graph"])
    features = torch.cat([x, torch.zeros(len(a) - len(x), 32)])
    gcn = (a @ elu(a @ features @ net.first.weight) @ net.second[1].weight)[: len(x)]
    own = x @ net.head.weight + net.head.bias
    close(fitted.logits.exp(), 0.7 * gcn.softmax(1) + 0.3 * own.softmax(1))


def test_bertgcn_starts_from_the_run_of_the_plain_transformer(fit):
    tuned = fit("model=transformer train.epochs=3 train.lr=0.01")
    fitted = fit(f"model=bertgcn {SMALL} features.finetune_lr=0.01 share=0 encoder_lr=1e-12")
    assert fitted.parts["tuned_encoder"].path == tuned.run.path
    close(fitted.logits, tuned.logits.log_softmax(1))


def test_the_rows_of_table_7_share_their_fine_tuning(workspace):
    (spec,) = read_reports("induct-table7").values()
    rows = {row.name: row.overrides for row in spec.rows}
    shared = {row.name: row.starts_from for row in spec.rows if row.starts_from}
    assert set(shared) == {"BertGCN", "STGCN (BERT, BiLSTM)", "RoBERTaGCN"}
    for column in spec.columns:
        for pair in shared.items():
            built, plain = (compose([*spec.overrides, *column.overrides, *rows[r]]) for r in pair)
            tuning = fine_tuning_config(built, workspace)
            for section in ("model", "train", "encoder", "split"):
                assert getattr(tuning, section) == getattr(plain, section)


def test_the_serial_cnn_is_blended_with_textgcn_on_validation_rows(fit):
    fitted = fit(f"model=textgcn-cnn-serial {SMALL.removesuffix('hidden=6')} {STAGED} filters=2")
    gcn = fit(f"model=textgcn {SMALL} hidden=5 train.epochs=20 train.lr=0.1").logits.softmax(1)
    second, each = fitted.model.second, []
    for text in TEXTS:
        x = word_states(fitted, second.table, text)
        padded, maxima = torch.cat([x, torch.zeros(4, 5)]), []
        for weight, bias in (layer.parameters() for layer in second.network.filters):
            windows = (padded[i : i + weight.shape[2]].T for i in range(len(x)))
            responses = [(weight * window).sum((1, 2)) + bias for window in windows]
            maxima.append(torch.stack([torch.zeros(2), *responses]).amax(0))
        each.append(torch.cat(maxima))
    weight, bias = second.network.head.parameters()
    cnn, share = (
        (torch.stack(each) @ weight + bias).softmax(1),
        fitted.run.summary["choices"]["share"],
    )
    close(fitted.logits.exp(), share * gcn + (1 - share) * cnn)

    rows = fitted.task.rows.validation
    right = [
        ((a * gcn + (1 - a) * cnn).argmax(1)[rows] == rows % 2).sum() for a in (share, 0, 0.5, 1)
    ]
    assert right[0] == max(right)


def test_the_second_model_meets_twice_what_the_gcn_gets_wrong_out_of_fold(fit, monkeypatch):
    """Two flipped labels, which the GCN would learn by heart if it trained on them."""
    seen, fit_serial, fit_second = {}, serial.Serial.fit, serial.WordStateCNN.fit

    def with_flips(model, data):
        flips = np.argsort(-data.train.tokens.lengths, kind="stable")[:2]
        seen["flipped"], labels = data.train.rows[flips], data.labels.copy()
        labels[flips] ^= 1
        return fit_serial(model, replace(data, labels=labels))

    def watched(model, data):
        seen["counts"] = np.bincount(data.train.rows, minlength=len(TEXTS))
        return fit_second(model, data)

    monkeypatch.setattr(serial.Serial, "fit", with_flips)
    monkeypatch.setattr(serial.WordStateCNN, "fit", watched)
    fitted = fit(f"model=textgcn-cnn-serial graph.min_count=1 train.epochs=1 {STAGED} folds=3")
    counts = seen["counts"]
    assert counts[seen["flipped"]].tolist() == [2, 2] and (counts == 2).sum() <= 6
    assert np.flatnonzero(counts).tolist() == fitted.task.rows.train.tolist()


@pytest.fixture(scope="module")
def tagger(tmp_path_factory):
    spacy = pytest.importorskip("spacy")
    pipeline, folder = spacy.blank("en"), tmp_path_factory.mktemp("tagger")
    pipeline.to_disk(folder / "blank")
    tags = pipeline.add_pipe("attribute_ruler")
    for word in [*WORDS[0], *WORDS[1], "the"]:
        tag = {"the": "DT", "runs": "VBZ", "grows": "VBZ"}.get(word, "NN")
        tags.add([[{"LOWER": word}]], {"TAG": tag})
        pipeline.vocab.set_vector(word, RNG.normal(size=3).astype(np.float32))
    names = pipeline.add_pipe("entity_ruler", "ner")
    names.add_patterns([{"label": "THING", "pattern": word} for word in ("cat", "dog", "oak")])
    pipeline.to_disk(folder / "tagger")
    return folder / "tagger"


@pytest.mark.parametrize(("entities", "normalise"), [(True, False), (False, True)])
def test_shine(fit, tagger, entities, normalise):
    settings = f"graph.tagger={tagger} graph.entities={entities} normalise={normalise}"
    fitted = fit(f"model=shine {SMALL} {settings} model.neighbours=40 vectors.size=4")
    net, annotated = fitted.model.network, fitted.parts["annotated"]
    views = [fitted.parts["graph"], *map(annotated.child, ["tags", "entities"][: 1 + entities])]
    tfidf = TfidfVectorizer(norm="l1", vocabulary=views[0].get("words")).fit_transform(TEXTS)
    close(views[0].get("pooling").toarray(), tfidf.toarray())
    assert sorted(views[1].get("words")) == ["DT", "NN", "VBZ"]
    if entities:
        names, vectors = views[2].get("words"), views[2].get("features")
        present = torch.tensor([[float(name in text) for name in names] for text in TEXTS])
        close(views[2].get("pooling").toarray(), normalize(present, p=1))
        close(looped(views[2], normalised=False), (vectors @ vectors.T).clip(min=0))

    pooled = []
    for view, layers in zip(views, net.views, strict=True):
        a, x = looped(view, normalise), view.get("features")
        h = a @ a @ (torch.eye(len(a)) if x is None else torch.from_numpy(x))
        h = h @ layers.first @ layers.second
        if not pooled:
            h = torch.cat(
                [h, 5 * torch.from_numpy(fitted.parts["word_features"].get("features"))], 1
            )
        pooled.append(normalize(torch.from_numpy(view.get("pooling").toarray()) @ h))
    x = torch.cat(pooled, 1)
    s = (x @ x.T) * (x @ x.T > 0.9 * len(views))
    s[range(40), range(40)] = x.square().sum(1).clamp(min=1)
    assert 40 < (s > 0).sum() < 40 * 39
    s, (w, b), (w3, w4, weight, bias) = (
        normalize(s, p=1),
        net.project.parameters(),
        net.head.parameters(),
    )
    close(fitted.logits, s @ s @ (x @ w + b) @ w3 @ w4 @ weight + bias)


def test_shine_needs_a_model_that_tags(fit, tagger):
    with pytest.raises(InputError, match="tags no parts of speech"):
        fit(f"model=shine graph.tagger={tagger.parent / 'blank'}")
