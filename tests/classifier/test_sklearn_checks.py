"""scikit-learn's own checks. They feed matrices of numbers, which are spelt out as words here."""

import numpy as np
import pytest
from sklearn.utils import check_array
from sklearn.utils.estimator_checks import parametrize_with_checks

from gainer_cli import GainerClassifier

WIDTH = "The columns are joined into one text, so there is no n_features_in_ to hold X to."
CANNOT_APPLY = {
    "check_n_features_in": WIDTH,
    "check_n_features_in_after_fitting": WIDTH,
    "check_classifiers_train": f"{WIDTH} The check expects an error for the transposed X.",
    "check_sample_weight_equivalence_on_dense_data": "A repeated text also changes the idf.",
    "check_supervised_y_2d": "A one-column table of labels is ordinary input, and gets no warning.",
}


def spelt(X):
    """A word for each column and each half that its number exceeds or falls short of."""
    steps = np.floor(2 * check_array(X).astype(float)).clip(-12, 12).astype(int)
    return [
        " ".join(
            f"c{j}{'un'[int(s < 0)]}{k}x" for j, s in enumerate(row) for k in range(abs(s) + 1)
        )
        for row in steps
    ]


class OnNumbers(GainerClassifier):
    def fit(self, X, y, sample_weight=None):
        return super().fit(spelt(X), y, sample_weight)

    def _rows(self, X):
        return spelt(X)

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = False, True
        return tags


@pytest.mark.filterwarnings("ignore:-1 is learnt")
@parametrize_with_checks(
    [OnNumbers("tfidf-svm", overrides=("split=all",))],
    expected_failed_checks=lambda estimator: CANNOT_APPLY,
    xfail_strict=True,
)
def test_scikit_learns_checks(estimator, check):
    check(estimator)
