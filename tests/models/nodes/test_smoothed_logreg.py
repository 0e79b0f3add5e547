import numpy as np
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import normalize

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.pipeline import open_task
from gainer_cli.stages.train import loaded_model, train


def test_it_is_balanced_logistic_regression_on_the_dense_formula(tmp_path):
    config = compose(
        [
            "dataset=tag-example",
            "model=smoothed-logreg",
            "hops=3",
            "split=random",
            "split.stratified=false",
        ]
    )
    task = open_task(config, Workspace(tmp_path))
    model = loaded_model(task, train(task))
    parts, rows = model.setup.parts, task.rows.train
    looped = parts.adjacency().toarray() + np.eye(len(task.all_items))
    a = looped / np.sqrt(np.outer(looped.sum(axis=1), looped.sum(axis=1)))
    p = parts.joined_node_features() @ model.basis
    p = p - p.mean(axis=0)
    x = np.hstack([normalize((a + a @ a + a @ a @ a) @ p), normalize(p) / 2])
    labels = task.dataset.labels[rows]
    theirs = LogisticRegression(C=0.3, class_weight="balanced").fit(x[rows], labels)
    assert np.ptp(np.bincount(labels)) > 0, "or balancing would change nothing"
    np.testing.assert_allclose(
        model.predict(task.all_items), theirs.decision_function(x), atol=0.01
    )
