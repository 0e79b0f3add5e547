from itertools import combinations

import numpy as np

from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text.biterms import BitermTopics, biterm_counts

TOKENS = Tokens.of(text.split() for text in ["a b c a", "", "d", "c d", "b " + "e " * 14 + "d"])
TEXTS = np.split(TOKENS.ids, TOKENS.offsets[1:-1])
BITERMS = [
    [(text[i], text[j]) for i, j in combinations(range(len(text)), 2) if j - i < 15]
    for text in TEXTS
]
MODEL = BitermTopics(np.array([0.3, 0.7]), np.random.default_rng(0).dirichlet([1] * 5, 2).T)


def posterior(*words):
    joint = MODEL.theta * MODEL.phi[list(words)].prod(axis=0)
    return joint / joint.sum()


def test_a_step_counts_each_biterm_by_its_posterior():
    by_topic, by_word = np.zeros(2), np.zeros((5, 2))
    for i, j in (pair for text in BITERMS for pair in text):
        by_topic += posterior(i, j)
        np.add.at(by_word, [i, j], posterior(i, j))
    stepped = MODEL.step(biterm_counts(TOKENS))
    np.testing.assert_allclose(stepped.theta, (by_topic + 1) / (by_topic + 1).sum(), rtol=1e-5)
    np.testing.assert_allclose(stepped.phi, (by_word + 0.1) / (by_word + 0.1).sum(0), rtol=1e-5)


def test_a_text_is_the_mean_of_its_biterms():
    first, third, fourth = (np.mean([posterior(*b) for b in BITERMS[t]], 0) for t in (0, 3, 4))
    expected = [first, [0, 0], posterior(3), third, fourth]
    np.testing.assert_allclose(MODEL.mixtures(TOKENS), expected, rtol=1e-5)


def test_planted_topics_are_found():
    rng = np.random.default_rng(0)
    tokens = Tokens.of(rng.choice(list(["abc", "xyz"][t % 2]), 4).tolist() for t in range(100))
    mixtures = BitermTopics.of(tokens, 2, seed=0).mixtures(tokens)
    topic = mixtures[0].argmax()
    assert mixtures[::2, topic].min() > 0.99 and mixtures[1::2, topic].max() < 0.01
