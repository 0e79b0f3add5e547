from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy.special import logsumexp

from gainer_cli.config.schema import EncoderConfig
from gainer_cli.text.encoder import Encoder
from gainer_cli.tuning.labelled import Labelled
from gainer_cli.tuning.objectives import TEMPERATURE, Contrast, Head
from gainer_cli.tuning.tuner import Effort, tune

FOUR_WIDE = SimpleNamespace(size=4)
CLASSES = np.array([0, 1, 0, 1, 2, 0])
TAGS = np.array([[1, 0, 0], [1, 1, 0], [0, 0, 0], [0, 1, 0], [0, 0, 1], [1, 0, 1]], np.int8)


@pytest.mark.parametrize("labels", [CLASSES, TAGS], ids=["classes", "tags"])
def test_the_contrast_equals_its_formula_over_the_batch_and_what_came_before(labels):
    contrast = Contrast(Labelled(list("abcdef"), labels, ["zero", "", "two"]), FOUR_WIDE)
    assert contrast.texts[6:] == ["zero", "two"]
    sets = [set(np.flatnonzero(row)) if labels.ndim == 2 else {row} for row in labels] + [{0}, {2}]
    x = np.random.default_rng(0).normal(size=(8, 4)).astype(np.float32)
    earlier, batch = [0, 1, 6, 7], [1, 2, 4, 5]
    contrast(torch.from_numpy(x[earlier]), torch.tensor(earlier))

    unit, losses = x / np.linalg.norm(x, axis=1, keepdims=True), []
    for row in batch:
        others = sorted({*earlier, *batch} - {row})
        scores = unit[others] @ unit[row] / TEMPERATURE
        own = [s for s, other in zip(scores, others, strict=True) if sets[row] & sets[other]]
        losses.append(logsumexp(scores) - np.mean(own) if own else 0)
    loss = contrast(torch.from_numpy(x[batch]), torch.tensor(batch))
    assert loss.item() == pytest.approx(np.mean(losses), rel=1e-4)


def test_the_head_starts_at_the_entropy_of_the_classes():
    head = Head(Labelled(list("abcdef"), CLASSES, [""] * 3), FOUR_WIDE)
    shares = np.bincount(CLASSES) / 6
    loss = head(torch.randn(6, 4), torch.arange(6))
    assert loss.item() == pytest.approx(-shares @ np.log(shares), rel=1e-4)


@pytest.mark.parametrize("objective", ["head", "contrast"])
def test_tuning_changes_the_upper_layers_alone(tiny_encoder, tmp_path, objective):
    from transformers import AutoConfig, AutoModel, AutoTokenizer

    AutoTokenizer.from_pretrained(tiny_encoder).save_pretrained(tmp_path)
    deeper = AutoConfig.from_pretrained(tiny_encoder, num_hidden_layers=6)
    AutoModel.from_config(deeper).save_pretrained(tmp_path)
    encoder = Encoder(EncoderConfig(str(tmp_path), precision="float32"))
    before = {name: weight.clone() for name, weight in encoder.network.named_parameters()}
    tune(encoder, objective, Labelled(list("abcdef"), CLASSES, [""] * 3), Effort(3), seed=0)
    changed = [n for n, w in encoder.network.named_parameters() if not torch.equal(w, before[n])]
    assert {name.partition("layer.")[2][:1] for name in changed} == set("2345")
