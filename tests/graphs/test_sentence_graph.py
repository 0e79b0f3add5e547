import numpy as np
import pytest

from gainer_cli.graphs.sentence_graph import sentence_graph
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.text.nouns import Nouns


@pytest.mark.parametrize("with_vectors", [False, True])
@pytest.mark.parametrize("seed", range(10))
def test_edges_match_a_comparison_of_every_pair_of_nouns(seed, with_vectors):
    rng = np.random.default_rng(seed)
    vector = {f"noun{i}": rng.normal(size=6) * (i % 5 > 0) for i in range(20)}
    sentences = [list(rng.permutation(list(vector))[: rng.integers(4)]) for _ in range(2 * seed)]
    tokens, reach = Tokens.of(sentences), int(rng.integers(1, 8))
    vectors = np.array([vector[word] for word in tokens.words]).reshape(-1, 6)

    def alike(a, b):
        bound = 0.65 * np.linalg.norm(vector[a]) * np.linalg.norm(vector[b])
        return a == b or (with_vectors and vector[a] @ vector[b] > bound)

    expected = np.zeros((len(sentences), reach), bool)
    for i, own in enumerate(sentences):
        for step, later in enumerate(sentences[i + 1 : i + 1 + reach]):
            expected[i, step] = any(alike(a, b) for a in own for b in later)
    links = sentence_graph(Nouns(tokens, vectors if with_vectors else None), reach, 0.65)
    np.testing.assert_array_equal(links, expected)
