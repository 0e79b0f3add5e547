from itertools import combinations

import numpy as np
import pytest
from sklearn.linear_model import Ridge

from gainer_cli.config.compose import compose
from gainer_cli.models import registry
from gainer_cli.models.parts import Parts
from gainer_cli.models.plus import flow as flow_module
from gainer_cli.models.plus.documents import fit_grade
from gainer_cli.models.plus.flow import Flow
from gainer_cli.models.plus.places import learn_places, predict_places
from gainer_cli.pipeline import open_task
from gainer_cli.stages.train import setup_of, train
from gainer_cli.tasks.coherence import hashed_words
from gainer_cli.text.sentence_lists import Sentences

CHAIN = [
    "The farmer walked to the barn.",
    "Inside the barn stood a horse.",
    "That horse was eating hay.",
    "Hay is dear in winter.",
]


def flow_of(*documents):
    return Flow(Sentences.of(documents, hashed_words))


@pytest.mark.parametrize("reach", [1, 2, 9])
def test_pairs_are_those_of_one_document_within_reach(reach):
    sentences = Sentences.of(["A a. B b. C c. D d.", "", "E e.", "F f. G g."], hashed_words)
    document = [0, 0, 0, 0, 2, 3, 3]
    expected = [
        (i, j)
        for i, j in combinations(range(7), 2)
        if document[i] == document[j] and j - i <= reach
    ]
    assert list(zip(*sentences.pairs(reach), strict=True)) == expected


def test_a_shuffle_changes_the_nearness_and_not_the_texture(monkeypatch):
    monkeypatch.setattr(flow_module, "PAIRS_AT_ONCE", 5)
    flow = flow_of(" ".join(CHAIN), " ".join(CHAIN[i] for i in (2, 0, 3, 1)))
    np.testing.assert_allclose(*flow.texture(), atol=1e-6)
    original, shuffled = flow.nearness()[:, 3]
    assert original > 0 > shuffled


def test_places_are_learned_from_the_trusted_documents_only():
    rng = np.random.default_rng(0)

    def story(*openings):
        return " ".join(f"{opening} came item{rng.integers(999)}." for opening in openings)

    forward = [story("First", "Then", "Lastly") for _ in range(30)]
    backward = [story("Lastly", "Then", "First") for _ in range(60)]
    weights, _ = learn_places(flow_of(*forward, *backward), np.arange(90) < 30)
    place, first, last = predict_places(flow_of(story("Then", "Lastly", "First")), weights).T
    assert (place.argsort().tolist(), first.argmax(), last.argmax()) == ([2, 0, 1], 2, 1)


def test_a_documents_own_order_does_not_leak_into_its_places():
    rng = np.random.default_rng(0)
    noise = [
        [f"w{rng.integers(10**6):06d} w{rng.integers(10**6):06d}." for _ in range(5)]
        for _ in range(80)
    ]
    flow = flow_of(*(" ".join(each) for each in noise * 2))
    weights, held_out = learn_places(flow, np.ones(160, bool))
    seen = predict_places(flow, weights)
    assert np.corrcoef(seen[:, 0], flow.sentences.place)[0, 1] > 0.7
    assert abs(np.corrcoef(held_out[:, 0], flow.sentences.place)[0, 1]) < 0.15


def test_grades_find_their_order_whatever_the_classes_are_called():
    rng = np.random.default_rng(0)
    level = rng.integers(3, size=300)
    x = rng.normal(size=(300, 10)) + 2 * np.outer(level, np.eye(10)[0])
    x -= x.mean(axis=0)
    grade = fit_grade(x, np.array([1, 2, 0])[level], 3)
    assert grade(np.outer([-3, 0, 3], np.eye(10)[0])).argmax(1).tolist() == [1, 2, 0]
    axis = Ridge(3.0).fit(x, level).coef_
    assert abs(np.corrcoef(grade.weight[:, 0], axis)[0, 1]) > 0.99


def test_it_ranks_stories_over_their_shuffles_and_names_the_weakest_step(workspace):
    task = open_task(compose(["task=coherence", "model=gainer-plus"], workspace), workspace)
    run, model = train(task), registry.create(setup_of(task))
    model.load(run.child("model"))
    assert run.summary["validation"]["accuracy"] >= 0.85

    broken = " ".join([*CHAIN[:2], "Interest rates rose sharply.", "Higher rates hurt borrowers."])
    items = task.new_items(task.config, Parts())([broken, "One sentence.", ""])
    assert model.reasons(items) == [
        'weakest step, sentence 2 to 3: "Inside the barn stood a horse." → '
        '"Interest rates rose sharply."',
        *["no step: under two sentences"] * 2,
    ]
    for few in ([2], []):
        logits = model.predict(items.take(np.array(few, int)))
        assert logits.shape == (len(few), 2) and np.isfinite(logits).all()
