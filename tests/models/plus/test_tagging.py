import numpy as np
from scipy import sparse
from sklearn.metrics import average_precision_score

from gainer_cli.models.linear import LinearClassifier
from gainer_cli.models.margins import RowBlocks
from gainer_cli.models.plus import tagging


def texts_with_a_keyword_a_tag(rows, seed):
    rng = np.random.default_rng(seed)
    words = rng.random((rows, 400)) < 0.04
    return sparse.csr_array(words.astype(np.float32) / 4), words[:, :3].astype(np.int8)


def test_the_svm_finds_a_rare_tags_keyword_sooner_than_a_plain_one():
    (x, tags), (new, true) = (texts_with_a_keyword_a_tag(200, seed) for seed in (0, 1))
    ours = tagging.svm(x, tags, np.ones(200))(new)
    plain = LinearClassifier.fit(x, tags, 3, "hinge", 1.0)(new)
    assert average_precision_score(true, ours) > 0.99
    assert ((ours > 0) != true).sum() < ((plain > 0) != true).sum() / 2


def test_the_svm_ignores_the_text_of_a_row_without_weight():
    x, tags = texts_with_a_keyword_a_tag(200, 0)
    weights = (np.arange(200) >= 50).astype(np.float32)
    reordered = x[np.r_[49:-1:-1, 50:200]]
    first, second = (tagging.svm(each, tags, weights) for each in (x, reordered))
    np.testing.assert_allclose(first.weight, second.weight, atol=1e-3)


def test_the_svm_of_blocks_is_that_of_the_whole():
    x, tags = texts_with_a_keyword_a_tag(3000, 0)
    rng = np.random.default_rng(0)
    tags, weights = tags ^ (rng.random(tags.shape) < 0.05), rng.uniform(0.5, 2, 3000)
    found = tagging.svm_of_blocks(RowBlocks([x[:1000], x[1000:]]), tags, weights)
    np.testing.assert_allclose(found(x), tagging.svm(x, tags, weights)(x), rtol=0.05, atol=0.05)
