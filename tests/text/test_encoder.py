import shutil
from dataclasses import asdict, replace

import numpy as np
import pytest
import torch

from gainer_cli.artifacts.bundle import Bundle
from gainer_cli.config.schema import EncoderConfig
from gainer_cli.errors import MissingDataError
from gainer_cli.text.encoder import Encoder, pinned

TEXTS = ["late parcel", "", "a", "late parcel", "b", "long " * 500]


@pytest.fixture
def config(tiny_encoder):
    return EncoderConfig(str(tiny_encoder), max_tokens=16, precision="float32")


@pytest.mark.parametrize("pooling", ["own", "mean", "first"])
def test_encodings_match_the_transformer_run_on_one_text_at_a_time(config, pooling):
    from transformers import AutoModel, AutoTokenizer

    model, tokenizer = (kind.from_pretrained(config.name) for kind in (AutoModel, AutoTokenizer))
    with torch.no_grad():
        inputs = [tokenizer(t, truncation=True, max_length=16, return_tensors="pt") for t in TEXTS]
        states = [model(**each).last_hidden_state[0] for each in inputs]
        encoder = Encoder(replace(config, pooling=pooling))
        padded = encoder.embed(TEXTS)
    expected = torch.stack([each[0] if pooling == "first" else each.mean(0) for each in states])
    np.testing.assert_allclose(encoder.encode(TEXTS), expected, atol=1e-5)
    np.testing.assert_allclose(padded, expected, atol=1e-5)
    assert encoder.encode([]).shape == (0, 32)


def test_a_saved_encoder_needs_nothing_outside_its_folder(config, tmp_path):
    encoder, bundle = Encoder(config), Bundle(tmp_path)
    bundle.put("config", asdict(replace(config, name=str(tmp_path / "gone"))))
    encoder.save(tmp_path)
    assert (Encoder.read(bundle, "cpu").encode(TEXTS) == encoder.encode(TEXTS)).all()


def test_the_revision_of_a_folder_follows_its_content(config, tmp_path):
    copy = replace(config, name=str(shutil.copytree(config.name, tmp_path / "copy")))
    assert pinned(copy).revision == pinned(config).revision
    (tmp_path / "copy" / "config.json").write_text("{}")
    assert pinned(copy).revision != pinned(config).revision


def test_an_encoder_that_cannot_be_fetched_names_the_offline_way(monkeypatch):
    def offline(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr("huggingface_hub.hf_hub_download", offline)
    with pytest.raises(MissingDataError, match=r"'nobody/nothing'.*encoder=none"):
        pinned(EncoderConfig("nobody/nothing"))
