import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.preprocessing import normalize

from gainer_cli.runtime.search import GRID, Index, on_grid


def unit(rows, seed, size=8):
    return normalize(np.random.default_rng(seed).normal(size=(rows, size))).astype(np.float32)


@given(rows=st.integers(1, 400), count=st.integers(1, 30), seed=st.integers(0, 99))
def test_exact_search_gives_the_largest_whole_products(rows, count, seed):
    vectors, queries = on_grid(unit(rows, seed)), unit(7, seed + 1)
    products = on_grid(queries).astype(np.int64) @ vectors.T.astype(np.int64)
    best = np.pad(-np.sort(-products.clip(min=0)), ((0, 0), (0, count)))[:, :count]
    found = Index(vectors).search(queries, count)
    np.testing.assert_allclose(found.cosines, best / GRID**2, rtol=1e-6)
    at_rows = np.take_along_axis(products, found.rows, axis=1) * (found.rows >= 0)
    np.testing.assert_array_equal(at_rows, best)


def test_searching_every_list_is_exact():
    vectors, centroids, queries = unit(300, 0), unit(5, 1), unit(20, 2)
    lists = (vectors @ centroids.T).argmax(1)
    exact = Index(on_grid(vectors)).search(queries, 4)
    listed = Index(on_grid(vectors), on_grid(centroids), lists).search(queries, 4)
    np.testing.assert_array_equal(listed.rows, exact.rows)


@pytest.mark.parametrize("lists", [0, 30])
def test_ties_fall_the_same_way_in_any_batch(lists):
    vectors, queries = np.tile(unit(20, 0, 384), (50, 1)), unit(40, 1, 384)
    centroids = unit(max(lists, 1), 2, 384)
    clustered = (on_grid(centroids), (vectors @ centroids.T).argmax(1)) if lists else ()
    index = Index(on_grid(vectors), *clustered)
    alone = [index.search(query[None], 10).rows[0] for query in queries]
    np.testing.assert_array_equal(index.search(queries, 10).rows, alone)
