import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfTransformer

from gainer_cli.runtime.tfidf import divide_rows, document_frequency, plain_idf, smooth_idf, weigh


def test_smooth_weights_match_scikit_learn():
    counts = sparse.csr_array(np.float32([[2, 1, 0, 0], [0, 1, 3, 0], [0, 0, 0, 0]]))
    found = divide_rows(weigh(counts, smooth_idf(document_frequency(counts), 3)))
    expected = TfidfTransformer(norm="l1").fit_transform(counts)
    np.testing.assert_allclose(found.toarray(), expected.toarray(), rtol=1e-6)


def test_under_plain_weights_a_word_in_every_text_has_no_entry():
    counts = sparse.csr_array(np.float32([[2, 1, 0], [0, 1, 0]]))
    weights = weigh(counts, plain_idf(counts))
    assert weights.nnz == 1
    np.testing.assert_allclose(weights[0, 0], 2 * np.log(2), rtol=1e-6)
    assert counts.nnz == 3
