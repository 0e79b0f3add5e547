"""Each batched, sparse network against its equation, worked densely for one text at a time."""

import numpy as np
import pytest
import torch
from sklearn.feature_extraction.text import TfidfVectorizer
from torch.nn.functional import elu, leaky_relu, normalize

from gainer_cli.config.compose import compose
from gainer_cli.errors import InputError
from gainer_cli.models import registry
from gainer_cli.models.base import Items, Setup, TrainingData
from gainer_cli.models.parts import Parts
from gainer_cli.models.texts.lstm import LSTM
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text.topics import Topics

TRAIN = ["a b c a d", "b c e. f a", "g h i", "h i j g! e", "k l", "l k k m n o"]
LABELS = np.array([0, 0, 1, 1, 2, 2])
# y has a pretrained vector but is in no training text, and z is wholly unknown.
NEW = ["a b z c. d a e! g h", "", "k", "z", "y l y m a n o b", "i i"]
VECTOR_WORDS = list("abcdefghijklmnoy")
VECTORS = np.random.default_rng(0).normal(1, 1, (len(VECTOR_WORDS), 5)).astype(np.float32)
MODELS = ["lda-svm", "widemlp", "fasttext", "lstm", "bilstm", "tlgnn", "texting"]
MODELS += ["hypergat", "hgat", "dadgnn"]
tokenize = Tokenizer("paper", ["!"])


def items(texts):
    return Items(np.arange(len(texts)), texts, Tokens.of(map(tokenize, texts)))


@pytest.fixture
def fit(tmp_path):
    def fit(overrides, train=TRAIN, unlabelled=(), vectors=VECTORS):
        parts = {name: Bundle(tmp_path / name) for name in ("tokenizer", "vectors")}
        tokenize.write(parts["tokenizer"])
        parts["vectors"].put("words", VECTOR_WORDS)
        parts["vectors"].put("vectors", vectors)
        config = compose(["train.epochs=3", "train.lr=0.05", *overrides.split()])
        model = registry.create(Setup(config, 3, Parts(parts)))
        model.fit(TrainingData(items(train), LABELS, items([]), LABELS[:0], items([*unlabelled])))
        return model

    with torch.no_grad():
        yield torch.enable_grad()(fit)


def embedded(model, words):
    """Each word's learned vector, plus its centred and rescaled pretrained one."""
    tables = [m.weight for m in model.network.modules() if isinstance(m, torch.nn.Embedding)]
    index, x = model.vocabulary.index, 0
    if tables:
        x = torch.stack(
            [tables[0][index[w] + 1] if w in index else 0 * tables[0][1] for w in words]
        )
    if model.vectors is None:
        return x
    unit = normalize(torch.from_numpy(VECTORS))
    return x + 6 * normalize(unit - unit[:-1].mean(0))[[VECTOR_WORDS.index(w) for w in words]]


def window_graph(words, reach):
    nodes = sorted(set(words))
    links = torch.zeros(len(nodes), len(nodes))
    for i, a in enumerate(words):
        for b in words[max(i - reach, 0) : i + reach + 1]:
            links[nodes.index(a), nodes.index(b)] = 1
    return nodes, links


def softmax_over(mask, target, source):
    scores = leaky_relu(target.reshape(-1, 1) + source.reshape(1, -1), 0.2)
    return scores.masked_fill(mask == 0, -torch.inf).softmax(1).nan_to_num()


def assert_matches(model, reference):
    known = VECTOR_WORDS if model.vectors else VECTOR_WORDS[:-1]
    for text, logits in zip(NEW, model.predict(items(NEW)), strict=True):
        sentences = [tokenize(part) for part in text.replace("!", ".").split(".")]
        sentences = [[word for word in sentence if word in known] for sentence in sentences]
        if words := [word for sentence in sentences for word in sentence]:
            np.testing.assert_allclose(logits, reference(words, sentences), rtol=1e-3, atol=1e-4)


@pytest.mark.parametrize("name, activation", [("widemlp", torch.relu), ("fasttext", lambda x: x)])
def test_bags_of_words(fit, name, activation):
    model = fit(f"model={name}")
    weight, bias = model.network.head.parameters()
    assert_matches(model, lambda w, _: activation(embedded(model, w).mean(0)) @ weight + bias)


@pytest.mark.parametrize("overrides", ["model=lstm", "model=bilstm pretrained=true"])
def test_lstm_reads_the_first_words_of_each_text_in_order(fit, overrides):
    model = fit(f"{overrides} model.hidden=4 max_words=6")
    layers = model.network.recur
    stack = torch.nn.LSTM(model.network.embed.size, 4, 2, bidirectional="bilstm" in overrides)
    stack.load_state_dict(
        {
            name.replace("l0", f"l{depth}{suffix}"): weight
            for depth, layer in enumerate(layers)
            for lstm, suffix in zip(layer.directions, ("", "_reverse"), strict=False)
            for name, weight in lstm.state_dict().items()
        }
    )

    def reference(words, _):
        states, _ = stack(embedded(model, words[:6]))
        return model.network.head(torch.cat([states[-1, :4], states[0, 4:]]))

    assert_matches(model, reference)


def test_lstm_trains_on_batches_without_needless_padding(fit, monkeypatch):
    lengths, logits = [], LSTM.logits

    def noting(model, batch):
        lengths.append(batch.running.sum(0).tolist())
        return logits(model, batch)

    monkeypatch.setattr(LSTM, "logits", noting)
    fit("model=lstm train.batch_size=2", ["a", "a b c", "b c", "b", "c a", "c b a"])
    assert sorted(lengths) == sorted([[1, 1], [2, 2], [3, 3]] * 3)


def test_tlgnn(fit):
    model = fit("model=tlgnn reach=2")
    texts = [set(tokenize(text)) for text in TRAIN]
    words = model.vocabulary.words

    def share(*these):
        return sum(text.issuperset(these) for text in texts)

    pairs = [(a, b) for a in words for b in words if a != b]
    pairs = [(a, b) for a, b in pairs if share(a, b) * len(texts) > share(a) * share(b)]
    change = model.network.weigh.change.normal_()
    assert len(change) == len(pairs) + 1

    def reference(words, _):
        nodes, links = window_graph(words, 2)
        places = [[pairs.index((a, b)) if (a, b) in pairs else -1 for b in nodes] for a in nodes]
        messages = (1 + change[torch.tensor(places)])[:, :, None] * embedded(model, nodes)
        h = messages.masked_fill(links[:, :, None] == 0, -torch.inf).amax(1)
        return model.network.head(h.sum(0))

    assert_matches(model, reference)


def test_texting(fit):
    model = fit("model=texting")
    net = model.network

    def reference(words, _):
        nodes, links = window_graph(words, 2)
        degree = links.fill_diagonal_(0).sum(1)
        links = (links / (degree[:, None] * degree).sqrt()).nan_to_num()
        h = net.project(embedded(model, nodes))
        for _ in range(2):
            h = net.gru(links @ h, h)
        g = net.gate(h).sigmoid() * net.emit(h).tanh()
        return net.head(g.mean(0) + g.amax(0))

    assert_matches(model, reference)


def test_dadgnn(fit):
    model = fit("model=dadgnn reach=1 layers=2 hops=3")
    net = model.network
    assert model.build().layers[0].theta.tolist() == [0.5, 0.25, 0.125, 0.125]

    def head(layer, k, links, h):
        total = layer.theta[0] * h
        for hop in (1, 2, 3):
            h = softmax_over(links, h @ layer.target[k] + layer.bias[k], h @ layer.source[k]) @ h
            total += layer.theta[hop] * h
        return total

    def reference(words, _):
        nodes, links = window_graph(words, 1)
        h = net.score[1](embedded(model, nodes))
        for layer in net.layers:
            h = (head(layer, 0, links, h) + head(layer, 1, links, h)) / 2
        return (net.gate(h).sigmoid() * h).sum(0)

    assert_matches(model, reference)


@pytest.mark.parametrize("topics", [True, False])
def test_hypergat(fit, topics):
    model = fit(f"model=hypergat topics={topics} pretrained={topics}")
    net, marks = model.network, model.topic_words.toarray()[1:]
    groups = [set(np.array(model.vocabulary.words)[column > 0]) for column in marks.T]
    assert [len(group) for group in groups] == [10 if topics else 0] * 3

    def layer(weights, members, v):
        as_source, as_target = weights.word_scores(v).T
        f = softmax_over(members, weights.context, as_source) @ v
        return softmax_over(members.T, as_target, weights.edge_score(f)) @ f

    def reference(words, sentences):
        nodes = sorted(set(words))
        members = torch.tensor([[w in edge for w in nodes] for edge in sentences + groups])
        h = elu(layer(net.first, members, embedded(model, nodes)))
        h = layer(net.second, members, net.project(h))
        return net.head(h[[nodes.index(word) for word in words]].mean(0))

    assert_matches(model, reference)


def test_hgat_runs_on_the_training_graph_to_which_new_texts_attach_one_way(fit):
    unlabelled = ["a k k", "g b"]
    model = fit("model=hgat topics=4 model.hidden=8", unlabelled=unlabelled)
    net, old, texts = model.network, TRAIN + unlabelled, items(TRAIN + unlabelled + NEW)
    tfidf = TfidfVectorizer(analyzer=tokenize, vocabulary=model.vocabulary.words).fit(old)
    x = torch.from_numpy(tfidf.transform(texts.texts).toarray()).float()
    mixtures = Topics(model.topics).mixtures(texts.tokens.within(model.vocabulary).counts())
    likeliest = torch.from_numpy(mixtures).argsort(dim=1, descending=True, stable=True)[:, :2]
    links = torch.zeros(len(texts), 4).scatter(1, likeliest, 1)
    degree = 1 + links[: len(old)].sum(0)
    links /= (3 * degree).sqrt()

    def layer(weights, loops, links, own, others):
        if weights.node_scores:
            a, b = weights.node_scores.weight.T
            attention = softmax_over(links, own @ a, others @ b)
            links = 0.9 * links + 0.1 * links.sum(1, keepdim=True) * attention
        m = torch.stack([loops * own, links @ others])
        project, (c, d) = weights.type_scores[0], weights.type_scores[1].weight.T
        beta = leaky_relu(project(m) @ c + project(m[0]) @ d, 0.2).softmax(0)
        return 2 * (beta[:, :, None] * m).sum(0)

    texts_0 = net.text_in(x)
    topics_0 = net.topic_in(normalize(torch.from_numpy(model.topics)))
    texts_1 = layer(net.to_texts, 1 / 3, links, texts_0, topics_0)
    to_topics = links[: len(old)].T
    topics_1 = layer(net.to_topics, 1 / degree[:, None], to_topics, topics_0, texts_0[: len(old)])
    logits = layer(net.last, 1 / 3, links, net.out(texts_1), net.out(topics_1))
    np.testing.assert_allclose(model.predict(texts), logits, rtol=1e-3, atol=1e-4)


def test_the_scale_of_the_word_vectors_does_not_matter(fit):
    small, large = (fit("model=texting", vectors=VECTORS * scale) for scale in (1 / 64, 64))
    np.testing.assert_allclose(small.predict(items(NEW)), large.predict(items(NEW)), atol=1e-4)


@pytest.mark.parametrize("name", MODELS)
def test_texts_without_a_known_word(fit, name):
    """They are not recognised, and may fill a whole batch in training or in prediction."""
    model = fit(f"model={name} train.batch_size=1", train=["", *TRAIN[1:]])
    has_vectors = name in ("tlgnn", "texting", "dadgnn")
    assert model.recognises(items(["", "z", "y", "z a"])).tolist() == [0, 0, has_vectors, 1]
    alone, in_company = model.predict(items(["", "z"])), model.predict(items(["", "z", "a b"]))
    assert np.isfinite(alone).all()
    np.testing.assert_allclose(alone, in_company[:2], atol=1e-5)


def test_topics_need_training_words(fit):
    with pytest.raises(InputError, match="hold no words"):
        fit("model=lda-svm", train=[""] * len(TRAIN))
