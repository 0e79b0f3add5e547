"""What a model saves: its `Learnt` attributes, or the `memory` of users' earlier models."""

import numpy as np
import pytest

from gainer_cli.config.compose import compose
from gainer_cli.models.base import Items, Setup, TrainingData
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.parts import Parts
from gainer_cli.models.texts.encoder_logreg import EncoderLogReg
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.runtime.tokens import Tokens

LABELS = np.array([0, 1, 0, 1])
ITEMS = Items(np.arange(4), [*"abab"], Tokens.of(map(list, "abab")), np.eye(2)[LABELS])
DATA = TrainingData(ITEMS, LABELS, ITEMS, LABELS, ITEMS.take(LABELS[:0]))


@pytest.fixture
def setup():
    return Setup(compose(["model=widemlp", "train.epochs=2"]), 2, Parts())


class Shifted(EncoderLogReg):
    shift: "Learnt[float]" = 0.0
    not_saved: int = 1

    def predict(self, items):
        return super().predict(items) + self.shift


def test_declared_attributes_are_saved_and_a_missing_one_takes_its_default(setup, tmp_path):
    model, again, older = (Shifted(setup, c=[1]) for _ in range(3))
    model.fit(DATA)
    model.shift = 2.0
    model.save(bundle := Bundle(tmp_path))
    assert sorted(file.stem for file in tmp_path.iterdir()) == ["bias", "shift", "weight"]
    again.load(bundle)
    (tmp_path / "shift.json").unlink()
    older.load(bundle)
    np.testing.assert_array_equal(again.predict(ITEMS), model.predict(ITEMS))
    np.testing.assert_allclose(older.predict(ITEMS), model.predict(ITEMS) - 2)
