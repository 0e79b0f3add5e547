import numpy as np
import pytest
from sklearn.discriminant_analysis import LinearDiscriminantAnalysis

from gainer_cli.config.compose import compose
from gainer_cli.datasets.dataset import TEST
from gainer_cli.errors import InputError
from gainer_cli.models.plus.experts import SHRINKAGE, discriminant
from gainer_cli.pipeline import open_task


def opened(workspace, overrides):
    return open_task(compose(f"model=gainer-plus {overrides}".split(), workspace), workspace)


def test_the_discriminant_is_scikit_learns():
    rng, labels = np.random.default_rng(0), np.arange(90) % 3
    x = rng.normal(size=(90, 5)) @ rng.normal(size=(5, 5)) + rng.normal(size=(3, 5))[labels]
    shares = np.eye(3)[labels]
    expert = discriminant([(x[:30], shares[:30]), (x[30:], shares[30:])], 0)
    theirs = LinearDiscriminantAnalysis("lsqr", SHRINKAGE).fit(x, labels)
    scale = expert.dense[0, 0] / theirs.coef_[0, 0]
    np.testing.assert_allclose(expert.dense.T, scale * theirs.coef_, rtol=1e-4)
    np.testing.assert_allclose(expert.bias, scale * (theirs.intercept_ + np.log(3)), rtol=1e-4)


@pytest.mark.parametrize(("name", "classes"), [("banking77", 77), ("clinc150", 150), ("hwu64", 64)])
def test_the_published_shots_use_no_validation_row(real_workspace, name, classes):
    task = opened(real_workspace, f"dataset={name} split=published-5-shot")
    five, dataset = task.rows, task.dataset
    ten = opened(real_workspace, f"dataset={name} split=published-10-shot split.pool=1").rows
    assert np.bincount(dataset.labels[five.train]).tolist() == [5] * classes
    assert np.bincount(dataset.labels[ten.train]).tolist() == [10] * classes
    assert set(five.train) < set(ten.train) and len(five.validation) == len(five.unlabelled) == 0
    assert five.test.tolist() == np.flatnonzero(dataset.published[0] == TEST).tolist()
    assert len(ten.train) + len(ten.unlabelled) == (dataset.published[0] == 0).sum()


def test_zero_shot_reads_no_label(run, workspace, tiny_encoder):
    settings = f"split=zero-shot encoder='{tiny_encoder}'"
    rows = opened(workspace, settings).rows
    assert [len(part) for part in vars(rows).values()] == [0, 0, 120, 480]
    result = run("eval", f"model=gainer-plus {settings}")
    assert "validation" not in result and result["test"]["n"] == 120
    with pytest.raises(InputError, match="only an encoder"):
        run("eval", "model=gainer-plus split=zero-shot encoder=none")
    with pytest.raises(InputError, match="published splits"):
        run("eval", "model=gainer-plus split=published-5-shot")


def test_simulated_rounds_add_to_the_same_labels(workspace):
    settings = "encoder=none split=k-shot split.picks=suggested"
    first, second = (opened(workspace, f"{settings} split.shots={k}").rows for k in (2, 5))
    assert (len(first.train), len(second.train)) == (12, 30) and set(first.train) < set(
        second.train
    )
    assert sorted([*second.train, *second.unlabelled, *second.test]) == list(range(600))
    assert len(opened(workspace, "split=k-shot split.picks=random split.shots=5").rows.train) == 30
