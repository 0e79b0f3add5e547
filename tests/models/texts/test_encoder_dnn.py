import numpy as np
import pytest

from gainer_cli.config.compose import compose
from gainer_cli.models import registry
from gainer_cli.models.base import Items, Setup, TrainingData
from gainer_cli.models.parts import Parts


def accuracy_on_xor(hidden):
    x = np.random.default_rng(0).normal(size=(600, 2)).astype(np.float32)
    labels, items = (x[:, 0] * x[:, 1] > 0).astype(np.int64), Items(np.arange(600), encodings=x)
    train, validation, test = np.split(np.arange(600), 3)
    config = compose(["task=stc", "model=encoder-dnn", f"hidden={hidden}", "dropout=0"])
    model = registry.create(Setup(config, 2, Parts()))
    parts = (items.take(train), labels[train], items.take(validation), labels[validation])
    model.fit(TrainingData(*parts, items.take(train[:0])))
    return np.mean(model.predict(items.take(test)).argmax(1) == labels[test])


def test_only_the_hidden_layer_can_learn_xor():
    assert accuracy_on_xor(hidden=32) > 0.9
    assert accuracy_on_xor(hidden=0) < 0.75


@pytest.mark.parametrize("task", ["stc", "coherence"])
def test_it_runs_on_an_encoders_cached_output(run, workspace, tiny_encoder, task):
    for hidden in (0, 8):
        overrides = f"task={task} model=encoder-dnn encoder={tiny_encoder} hidden={hidden}"
        assert run("eval", f"{overrides} train.epochs=2")["test"]["n"] > 0
    assert len(list((workspace.outputs / "preprocess").glob("encodings-*/"))) == 1
