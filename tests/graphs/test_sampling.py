import numpy as np
import pytest

from gainer_cli.graphs.sampling import sampled_rows


def test_classes_keep_their_shares_and_a_rare_one_all_its_rows():
    classes = np.random.default_rng(0).permutation(np.repeat([0, 1, 2], [8000, 2000, 30]))
    rows = sampled_rows(np.arange(len(classes)), classes, np.empty(0, int), 1030)
    assert np.bincount(classes[rows]).tolist() == [800, 200, 30]


@pytest.mark.parametrize(
    ("labelled", "others", "kept"), [(10, 900, 10), (900, 900, 50), (900, 10, 90)]
)
def test_labelled_rows_get_at_least_half_of_the_places(labelled, others, kept):
    train, unlabelled = np.split(np.arange(labelled + others), [labelled])
    rows = sampled_rows(train, train % 2, unlabelled, 100)
    assert len(rows) == 100 and (np.diff(rows) > 0).all() and (rows < labelled).sum() == kept
