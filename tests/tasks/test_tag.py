import csv
from functools import partial

import numpy as np
import pytest
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import normalize, scale

from gainer_cli.config.compose import compose
from gainer_cli.errors import InputError, MissingDataError
from gainer_cli.models import registry
from gainer_cli.models.base import Items, Setup
from gainer_cli.models.parts import Parts
from gainer_cli.pipeline import open_task
from gainer_cli.runtime.hashes import hashes_of
from gainer_cli.stages.train import model_parts, train
from gainer_cli.tables.edges import Edges
from gainer_cli.tables.specs import OwnFiles
from gainer_cli.tasks.tag_features import ranked_one_hot
from gainer_cli.tasks.tag_new_nodes import with_new_nodes
from gainer_cli.text.encoder import Encoder

SIZE = 60
RNG = np.random.default_rng(0)
LABELS = np.arange(SIZE) % 2
TOPICS = [["apple", "pear", "plum", "the"], ["bolt", "screw", "nail", "the"]]
TEXTS = [" ".join(RNG.choice(TOPICS[label], 5)) for label in LABELS]
NUMBERS = np.column_stack([1000 + 50 * LABELS + RNG.integers(20, size=SIZE), np.full(SIZE, 0.1)])
EDGES = np.array([(node, (node + 2 * RNG.integers(1, 9)) % SIZE) for node in [*range(SIZE)] * 3])

WORDS, COLUMNS = {"text": ("text",)}, {"features": ("weight", "same")}
NO_EDGES = Edges(np.empty((0, 2), int))


@pytest.fixture
def own_graph(tmp_path):
    """Two classes that differ in their words and their numbers, and never link to each other."""

    def write(name, rows):
        with (tmp_path / name).open("w", newline="") as file:
            csv.writer(file).writerows(rows)
        return tmp_path / name

    def own_graph(columns, labels=LABELS):
        rows = zip(range(SIZE), labels, TEXTS, *NUMBERS.T, strict=True)
        nodes = write("nodes.csv", [["id", "y", "text", "weight", "same"], *rows])
        edges = write("edges.csv", [["source", "target"], *EDGES])
        return OwnFiles(nodes, "y", id="id", edges=edges, **columns)

    return own_graph


@pytest.fixture
def task_of(own_task, workspace):
    return partial(own_task, workspace=workspace)


def words_of(parts):
    words = " ".join(TEXTS).split()
    spelt = dict(zip(hashes_of(words), words, strict=True))
    return [spelt[each] for each in parts["features_bow"].get("words")]


def features_of(parts, source):
    features = parts[f"features_{source}"].get("features")
    return features.toarray() if sparse.issparse(features) else features


def test_the_example_runs_offline(run):
    result = run("eval", "task=tag")
    assert (result["dataset"], result["sources"]) == ("tag-example", ["bow"])
    assert result["test"]["accuracy"] > 0.8


@pytest.mark.parametrize(
    ("columns", "sources"),
    [
        (WORDS, ["bow"]),
        (COLUMNS, ["numbers"]),
        (WORDS | COLUMNS, ["bow", "numbers"]),
        ({}, ["structure"]),
    ],
)
def test_a_table_is_classified_by_whatever_it_offers(run, own_graph, columns, sources):
    result = run("eval", "model=gcn train.epochs=60", files=own_graph(columns))
    assert result["sources"] == sources
    assert result["test"]["accuracy"] > 0.9


def test_words_and_numbers_are_scaled_as_scikit_learn_does(task_of, own_graph):
    parts = task_of("", own_graph(WORDS | COLUMNS)).graph_parts()
    assert sparse.issparse(parts["features_bow"].get("features"))
    tfidf = TfidfVectorizer(vocabulary=words_of(parts), norm="l1")
    assert features_of(parts, "bow") == pytest.approx(tfidf.fit_transform(TEXTS).toarray())
    assert features_of(parts, "numbers") == pytest.approx(scale(NUMBERS), abs=1e-6)


def test_power_flattens_the_words_before_the_rows_are_scaled(task_of, own_graph):
    parts = task_of("features.power=0.5 features.row_sum=3", own_graph(WORDS)).graph_parts()
    tfidf = TfidfVectorizer(vocabulary=words_of(parts), norm=None)
    roots = np.sqrt(tfidf.fit_transform(TEXTS).toarray())
    assert features_of(parts, "bow") == pytest.approx(3 * normalize(roots, norm="l1"))


def test_max_words_keeps_the_commonest(task_of, own_graph):
    parts = task_of("features.max_words=1", own_graph(WORDS)).graph_parts()
    assert words_of(parts) == ["the"]


def test_predictions_have_a_column_for_each_rank_and_class():
    one_hot = ranked_one_hot(np.array([[2, 0], [1, -1]]), classes=3).toarray()
    assert one_hot.tolist() == [[0, 0, 1, 1, 0, 0], [0, 1, 0, 0, 0, 0]]


def test_an_absent_source_is_an_error_unless_the_ensemble_may_drop_it(
    task_of, own_graph, tiny_encoder
):
    with pytest.raises(MissingDataError, match="has no predictions"):
        task_of("features=predictions", own_graph(WORDS)).graph_parts()
    ensemble = f"features=tape encoder={tiny_encoder}"
    assert task_of(ensemble, own_graph(WORDS)).facts() == {"sources": ["text"]}
    assert task_of(ensemble, own_graph(COLUMNS)).facts() == {"sources": ["numbers"]}


def test_fine_tuning_without_texts_to_encode_is_refused(task_of, own_graph):
    with pytest.raises(InputError, match="features=text"):
        task_of("features.finetune=true", own_graph(WORDS)).graph_parts()


def test_fine_tuning_separates_the_classes_and_reads_no_test_label(
    task_of, own_graph, tiny_encoder
):
    def encoded(overrides, labels=LABELS):
        settings = f"features=text encoder={tiny_encoder} split.stratified=false {overrides}"
        task = task_of(settings, own_graph(WORDS, labels))
        return task.rows.test, features_of(task.graph_parts(), "text")

    def separation(x, labels):
        a, b = x[labels == 0], x[labels == 1]
        return np.sum((a.mean(0) - b.mean(0)) ** 2) / (a.var(0) + b.var(0)).sum()

    tuning = "features.finetune=true features.finetune_lr=0.01"
    (test, frozen), (_, tuned) = encoded(""), encoded(tuning)
    assert separation(tuned[test], LABELS[test]) > 2 * separation(frozen[test], LABELS[test])
    wrong = np.where(np.isin(np.arange(SIZE), test), 1 - LABELS, LABELS)
    assert np.array_equal(encoded(tuning, wrong)[1], tuned)


@pytest.mark.parametrize(
    ("columns", "overrides"),
    [
        (WORDS | COLUMNS, ""),
        (WORDS, "features.row_sum=10 features.power=0.5"),
        ({}, "radius=fixed"),
        (WORDS, "features=text"),
        (WORDS, "features=text features.finetune=true features.finetune_lr=0.01"),
    ],
)
def test_a_late_copy_of_a_node_gets_its_features(
    task_of, own_graph, tiny_encoder, columns, overrides
):
    task = task_of(f"encoder={tiny_encoder} {overrides}", own_graph(columns))
    parts = Parts(model_parts(task))
    neighbours = parts["graph"].get("adjacency")[[7]].indices
    edges = Edges(np.array([(SIZE, neighbour) for neighbour in neighbours]))
    extended = with_new_nodes(task.config, parts, 1, TEXTS[7:8], NUMBERS[7:8], edges)

    assert list(extended) == list(parts)
    assert len(extended["radii"].get("radius")) == SIZE + 1
    for source in task.sources:
        old, new = features_of(parts, source), features_of(extended, source)
        assert new == pytest.approx(old[[*range(SIZE), 7]], abs=1e-2 * bool(overrides) + 1e-6)


def test_new_nodes_are_classified_by_their_words_or_by_their_edges(task_of, own_graph):
    task = task_of("tau=0.3 train.epochs=60", own_graph(WORDS))
    run, parts = train(task), Parts(model_parts(task))

    def logits(parts, rows):
        model = registry.create(Setup(task.config, 2, parts))
        model.load(run.child("model"))
        return model.predict(Items(rows))

    texts = ["pear plum", "nail screw", "unheard words", ""]
    edges = Edges(np.array([(SIZE + 2, 0), (SIZE + 2, 2), (1, SIZE + 3), (3, SIZE + 3)]))
    linked = with_new_nodes(task.config, parts, 4, texts, None, edges)
    assert logits(linked, SIZE + np.arange(4)).argmax(1).tolist() == [0, 1, 0, 1]

    apart, old = (
        with_new_nodes(task.config, parts, 4, texts, None, NO_EDGES),
        np.arange(SIZE),
    )
    assert logits(apart, old) == pytest.approx(logits(parts, old), abs=1e-5)


def test_new_nodes_without_the_models_inputs_are_refused(task_of, own_graph):
    task = task_of("model=gcn", own_graph(WORDS | COLUMNS))
    with pytest.raises(InputError, match="texts"):
        with_new_nodes(task.config, Parts(model_parts(task)), 1, None, NUMBERS[:1], NO_EDGES)
    with pytest.raises(InputError, match="2 number"):
        with_new_nodes(task.config, Parts(model_parts(task)), 1, ["plum"], None, NO_EDGES)


def test_text_features_are_the_encoders_output(task_of, own_graph, tiny_encoder):
    task = task_of(f"features=text encoder={tiny_encoder}", own_graph(WORDS))
    expected = Encoder(task.config.encoder).encode(TEXTS)
    assert features_of(task.graph_parts(), "text") == pytest.approx(expected, abs=1e-6)


def test_on_cora_the_radius_falls_with_connectivity(run, real_workspace):
    result = run("compute-radius", "dataset=cora tau=0.1", real_workspace)
    assert max(result["spearman_degree"], result["spearman_two_hop"]) <= -0.3


def test_tapes_embeddings_serve_their_own_split_only(real_workspace):
    published = {}
    for source, folder in {"text": "cora", "explanations": "cora2"}.items():
        file = real_workspace.data_dir / f"tape/prt_lm/{folder}/microsoft/deberta-base-seed1.emb"
        file.parent.mkdir(parents=True)
        published[source] = np.full((2708, 768), len(folder), np.float16)
        published[source].tofile(file)

    def parts(overrides):
        settings = f"dataset=cora-tape features=tape-embeddings {overrides}"
        return open_task(compose(settings.split(), real_workspace), real_workspace).graph_parts()

    for source, values in published.items():
        assert np.array_equal(features_of(parts("seed=1"), source), values)
    with pytest.raises(MissingDataError, match="seed2"):
        parts("seed=2")
    for other in ("split=random", "split.label_share=0.5"):
        with pytest.raises(InputError, match="leak"):
            parts(f"seed=1 {other}")
