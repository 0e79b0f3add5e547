from types import SimpleNamespace

import numpy as np
from scipy import sparse

from gainer_cli.text.vectors import Join, WordVectors, svd_vectors

TABLES = [
    {"words": ["a"], "vectors": np.float32([[1, 2]])},
    {"words": ["b"], "vectors": np.float32([[3, 4]])},
]


def test_a_word_outside_the_tables_is_zero():
    vectors = WordVectors(TABLES)
    assert not vectors.has("zzz")
    assert vectors.look_up(["b", "zzz", "a", "b"]).tolist() == [[3, 4], [0, 0], [1, 2], [3, 4]]
    assert vectors.look_up([]).shape == (0, 2)


def test_an_encoder_fills_in_only_the_missing_words():
    encoder = SimpleNamespace(encode=lambda words: np.float32([[len(w), 0] for w in words]))
    vectors = WordVectors(TABLES, encoder)
    assert vectors.has("zzz")
    assert vectors.look_up(["zzz", "a"]).tolist() == [[3, 0], [1, 2]]


def test_svd_vectors_match_a_dense_decomposition():
    matrix = np.random.default_rng(0).random((9, 9))
    matrix += matrix.T
    matrix[4], matrix[:, 4] = 0, 0
    left, values, _ = np.linalg.svd(matrix)
    expected = left[:, :3] * np.sqrt(values[:3])
    expected /= np.linalg.norm(expected, axis=1, keepdims=True).clip(min=1e-6)
    found = svd_vectors(sparse.csr_array(matrix), 3)
    np.testing.assert_allclose(found @ found.T, expected @ expected.T, atol=1e-4)


def test_svd_of_a_small_matrix_without_entries_is_zero():
    assert svd_vectors(sparse.csr_array((2, 2), dtype=np.float32), 200).tolist() == [[0, 0]] * 2


def test_a_join_centres_each_source_and_weighs_them_alike():
    small = WordVectors([{"words": ["a", "b"], "vectors": np.float32([[3, 4], [3, -4]])}])
    large = WordVectors([{"words": ["a", "c"], "vectors": np.float32([[900], [-5]])}])
    join = Join.centred_on([small, large], ["a", "b", "c"])
    assert join.has("c") and not join.has("zzz")
    expected = [[0, 1, 1], [0, -1, 0], [0, 0, -1], [0, 0, 0]]
    np.testing.assert_allclose(join.look_up(["a", "b", "c", "zzz"]), expected, atol=1e-6)
