import shutil
from dataclasses import asdict, replace

import numpy as np
import pytest
import torch

from gainer_cli.config.compose import compose
from gainer_cli.config.overrides import expand
from gainer_cli.config.schema import EncoderConfig
from gainer_cli.errors import InputError, MissingDataError
from gainer_cli.runtime.bundle import Bundle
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


def library_vectors(folder, texts, **options):
    from sentence_transformers import SentenceTransformer

    return SentenceTransformer(str(folder), device="cpu").float().encode(texts, **options)


@pytest.fixture
def resaved(tiny_encoder, tmp_path):
    """The tiny encoder as sentence-transformers saves it, with some attributes set."""
    from sentence_transformers import SentenceTransformer

    def resaved(name="model", **attributes):
        network = SentenceTransformer(str(tiny_encoder), device="cpu")
        for attribute, value in attributes.items():
            setattr(network, attribute, value)
        network.save(str(tmp_path / name), create_model_card=False)
        return EncoderConfig(str(tmp_path / name), precision="float32")

    return resaved


@pytest.fixture
def of_architecture(tiny_encoder, tmp_path):
    import transformers

    def of_architecture(name, dtype=torch.float32, **settings):
        tokenizer = transformers.AutoTokenizer.from_pretrained(tiny_encoder)
        size = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
        config = transformers.AutoConfig.for_model(
            name, vocab_size=len(tokenizer), num_hidden_layers=1, **size, **settings
        )
        torch.manual_seed(0)
        transformers.AutoModel.from_config(config).to(dtype).save_pretrained(tmp_path / name)
        tokenizer.save_pretrained(tmp_path / name)
        return str(tmp_path / name)

    return of_architecture


def saved_and_read(encoder, folder):
    Bundle(folder).put("config", asdict(encoder.config))
    encoder.save(folder)
    return Encoder.read(Bundle(folder), "cpu")


def test_a_models_default_prompt_is_used_unless_another_is_set(resaved):
    config = resaved(prompts={"own": "topic of "}, default_prompt_name="own")
    for prompt, used in [(None, "topic of "), ("", ""), ("is ", "is ")]:
        encoder = Encoder(replace(config, prompt=prompt))
        expected = library_vectors(config.name, TEXTS[:3], prompt=used)
        assert encoder.prompt == used
        np.testing.assert_allclose(encoder.encode(TEXTS[:3]), expected, atol=1e-5)


def test_e5_gets_its_prefix_and_keeps_it_when_saved(resaved, tmp_path):
    encoder = Encoder(pinned(resaved("e5-small-v2")))
    expected = library_vectors(encoder.config.name, ["query: late parcel"])
    again = saved_and_read(encoder, tmp_path / "saved")
    np.testing.assert_allclose(again.encode(["late parcel"]), expected, atol=1e-5)
    assert pinned(resaved("multilingual-e5-large-instruct")).prompt is None


@pytest.mark.parametrize(("asked", "used"), [(None, 8), (6, 6), (300, 300), (600, 512)])
def test_max_tokens_holds_up_to_what_the_network_can_read(resaved, tmp_path, capsys, asked, used):
    encoder = Encoder(replace(resaved(max_seq_length=8), max_tokens=asked))
    assert encoder.lengths(["a " * 700]) == [encoder.max_tokens] == [used]
    assert ("can read 512 tokens" in capsys.readouterr().err) == (asked == 600)
    assert saved_and_read(encoder, tmp_path / "saved").max_tokens == used


def test_robertas_positions_start_after_its_padding_index(of_architecture):
    folder = of_architecture("roberta", max_position_embeddings=34, pad_token_id=0)
    encoder = Encoder(EncoderConfig(folder))
    assert encoder.max_tokens == 33 and encoder.encode(TEXTS).shape == (6, 32)


def test_an_encoder_saved_in_format_1_keeps_its_length_and_gets_no_prompt(resaved, tmp_path):
    config = resaved(prompts={"own": "topic of "}, default_prompt_name="own", max_seq_length=8)
    shutil.copytree(config.name, tmp_path / "part" / "weights")
    old = {"name": "e5-small", "revision": "1", "pooling": "own", "max_tokens": 512}
    Bundle(tmp_path / "part").put("config", old | {"precision": "float32"})
    encoder = Encoder.read(Bundle(tmp_path / "part"), "cpu")
    for each in (encoder, saved_and_read(encoder, tmp_path / "again")):
        assert (each.prompt, each.max_tokens) == ("", 8)
        expected = library_vectors(config.name, TEXTS, prompt="")
        np.testing.assert_allclose(each.encode(TEXTS), expected, atol=1e-5)


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize(
    ("name", "settings"),
    [
        ("bert", {"dtype": torch.float16}),
        ("deberta", {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]}),
    ],
)
def test_half_checkpoints_and_deberta_encode_and_train(of_architecture, name, settings, precision):
    folder = of_architecture(name, **settings)
    encoder = Encoder(EncoderConfig(folder, precision=precision))
    tolerance = 1e-5 if precision == "float32" else 0.03
    expected = library_vectors(folder, TEXTS[:3])
    np.testing.assert_allclose(encoder.encode(TEXTS[:3]), expected, atol=tolerance)
    encoder.network.train()
    encoder.embed(TEXTS)[:, 0].sum().backward()
    assert next(encoder.network.parameters()).grad.isfinite().all()


def test_batches_share_rounded_weights_but_a_later_call_sees_trained_ones(config):
    encoder = Encoder(replace(config, precision="bfloat16"))
    for _ in range(2):
        with torch.no_grad():
            alone = np.concatenate([encoder.embed([text]).numpy() for text in TEXTS[:3]])
        np.testing.assert_array_equal(encoder.encode(TEXTS[:3]), alone)
        encoder.embed(TEXTS)[:, 0].sum().backward()
        torch.optim.SGD(encoder.network.parameters(), 1.0).step()
        assert np.abs(encoder.encode(TEXTS[:3]) - alone).max() > 0.01


def test_a_static_embedding_model(tiny_encoder, tmp_path):
    from sentence_transformers import SentenceTransformer
    from sentence_transformers.sentence_transformer.modules import StaticEmbedding
    from tokenizers import Tokenizer

    table = StaticEmbedding(Tokenizer.from_file(str(tiny_encoder / "tokenizer.json")), None, 8)
    SentenceTransformer(modules=[table.half()]).save(str(tmp_path / "s"), create_model_card=False)
    encoder = Encoder(pinned(EncoderConfig(str(tmp_path / "s"), max_tokens=5)))
    expected = library_vectors(tmp_path / "s", ["late", "", "a b c d e"])
    for each in (encoder, saved_and_read(encoder, tmp_path / "saved")):
        np.testing.assert_allclose(each.encode(["late", "", "a b c d e f"]), expected, atol=1e-5)
        assert each.max_tokens == 5
    with pytest.raises(InputError, match="pooling=own"):
        Encoder(replace(encoder.config, pooling="first")).encode(TEXTS)


@pytest.mark.parametrize("name", ["modèle", "模型 (copy)", "it's #1"])
def test_a_folder_may_have_any_name(config, tmp_path, name):
    folder = shutil.copytree(config.name, tmp_path / name)
    assert pinned(compose([f"encoder={folder}"]).encoder).revision == pinned(config).revision
    runs = expand([f"encoder={folder},none"])
    assert [compose(run).encoder.name for run in runs] == [str(folder), None]


def test_a_folder_without_a_model_is_not_blamed_on_the_network(tmp_path):
    with pytest.raises(MissingDataError, match="Cannot load an encoder from"):
        Encoder(EncoderConfig(str(tmp_path))).encode(TEXTS)


def test_a_folder_without_its_tokenizer_is_refused(config, tmp_path):
    folder = shutil.copytree(
        config.name, tmp_path / "copy", ignore=shutil.ignore_patterns("token*")
    )
    with pytest.raises(MissingDataError, match="tokenizer"):
        Encoder(EncoderConfig(str(folder))).encode(TEXTS)
