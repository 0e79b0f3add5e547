import pickle
from dataclasses import replace

import numpy as np
import pytest
from sklearn.preprocessing import normalize

from gainer_cli.config.schema import EncoderConfig
from gainer_cli.text import encoder_export
from gainer_cli.text.encoder import Encoder
from gainer_cli.text.encoder_export import export

TEXTS = ["red apple", "fast cars", "", "slow boat", "Zebra 42 " * 200, "half \ud83d", "red apple"]


def encoder_of(folder, **settings):
    return Encoder(EncoderConfig(str(folder), precision="float32", **settings))


@pytest.fixture(scope="module")
def in_8_bits(tiny_encoder):
    return export(encoder_of(tiny_encoder), in_8_bits=True)


@pytest.mark.parametrize("settings", [{}, {"pooling": "first"}, {"prompt": "q: ", "max_tokens": 9}])
def test_float32_gives_the_vectors_of_torch(tiny_encoder, settings):
    exported = export(encoder_of(tiny_encoder, **settings), in_8_bits=False)
    expected = encoder_of(tiny_encoder, **settings).encode(TEXTS[:5])
    np.testing.assert_allclose(exported.encoder.encode(TEXTS[:5]), expected, atol=1e-4)


def test_8_bits_are_close_but_not_the_same(tiny_encoder, in_8_bits):
    vectors, expected = (e.encode(TEXTS[:5]) for e in (in_8_bits.encoder, encoder_of(tiny_encoder)))
    assert in_8_bits.precision == "int8" and abs(vectors - expected).max() > 1e-6
    assert (normalize(vectors) * normalize(expected)).sum(axis=1).min() > 0.999


def test_a_vector_owes_nothing_to_its_batch(in_8_bits):
    alone = np.vstack([in_8_bits.encoder.encode([text]) for text in TEXTS])
    np.testing.assert_array_equal(in_8_bits.encoder.encode(TEXTS), alone)
    np.testing.assert_array_equal(
        pickle.loads(pickle.dumps(in_8_bits.encoder)).encode(TEXTS), alone
    )
    assert in_8_bits.encoder.encode([]).shape == (0, 32)


def test_a_form_that_disagrees_with_torch_is_not_used(tiny_encoder, monkeypatch, capsys):
    monkeypatch.setitem(encoder_export.LEAST_COSINE, "int8", 2)
    assert export(encoder_of(tiny_encoder), in_8_bits=True).precision == "float32"
    monkeypatch.setitem(encoder_export.LEAST_COSINE, "float32", 2)
    assert export(encoder_of(tiny_encoder), in_8_bits=True) is None
    assert "needs torch" in capsys.readouterr().err


def test_a_long_text_is_the_mean_of_its_pieces(in_8_bits):
    """The tiny encoder takes a token for each letter, and two more for each piece."""
    encoder = replace(in_8_bits.encoder, max_tokens=8, pieces=2)
    first, second = encoder.encode(["red fox", "sat"])
    whole, cut, short = encoder.encode(["red fox sat", "red fox sat on a mat", "red fox"])
    np.testing.assert_allclose(normalize([whole]), normalize([8 * first + 5 * second]), atol=1e-6)
    assert np.linalg.norm(whole) == pytest.approx(np.linalg.norm(first), rel=0.2)
    np.testing.assert_array_equal(cut, encoder.encode(["red fox sat on a"])[0])
    np.testing.assert_array_equal(short, first)
    assert encoder.count_cut(["red fox sat on a", "red fox sat on a mat", "", "b " * 9999]) == 2
