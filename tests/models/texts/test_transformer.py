import shutil

import numpy as np
import pytest
import torch
from sklearn.linear_model import LogisticRegression
from torch.nn.functional import layer_norm
from transformers import AutoConfig, AutoModel, AutoTokenizer

from gainer_cli.config.compose import compose
from gainer_cli.errors import MissingDataError
from gainer_cli.models import registry
from gainer_cli.pipeline import open_task
from gainer_cli.stages.train import setup_of, train
from gainer_cli.training import checkpoint

POOLINGS = {"mean": lambda states: states.mean(0), "first": lambda states: states[0]}


@pytest.fixture
def reloaded(workspace, tiny_encoder):
    def reloaded(overrides):
        fixed = f"model=transformer encoder={tiny_encoder} encoder.precision=float32 split=few-shot"
        task = open_task(compose(f"{fixed} {overrides}".split(), workspace), workspace)
        run, model = train(task), registry.create(setup_of(task))
        model.load(run.child("model"))
        return task, run, model

    return reloaded


@torch.no_grad()
def pooled(network, folder, texts, pooling):
    tokenizer = AutoTokenizer.from_pretrained(folder)
    states = (network(**tokenizer(text, return_tensors="pt"))[0][0] for text in texts)
    return torch.stack([POOLINGS[pooling](each) for each in states])


@pytest.mark.parametrize("pooling", POOLINGS)
def test_fine_tuning_changes_the_encoder_and_saves_it(reloaded, tiny_encoder, pooling):
    task, run, model = reloaded(f"encoder.pooling={pooling} train.epochs=2 train.lr=0.003")
    items = task.all_items.take(task.rows.validation)
    logits = model.predict(items)
    np.testing.assert_allclose(logits, run.child("validation").get("logits"), atol=1e-5)

    original, texts = AutoModel.from_pretrained(tiny_encoder), items.texts[:5]
    tuned = next(m for m in model.network.modules() if isinstance(m, type(original)))
    before, after = (pooled(net, tiny_encoder, texts, pooling) for net in (original, tuned))
    assert (before - after).abs().max() > 0.01
    weight, bias = (p.detach() for p in model.network.head.parameters())
    np.testing.assert_allclose(logits[:5], layer_norm(after, [32]) @ weight + bias, atol=1e-4)


@pytest.mark.parametrize("pooling", POOLINGS)
def test_frozen_is_logistic_regression_on_the_original_encoder(reloaded, tiny_encoder, pooling):
    task, run, model = reloaded(f"encoder.pooling={pooling} frozen=true")
    items, labels = task.all_items.take(task.rows.train), task.dataset.labels
    x = pooled(AutoModel.from_pretrained(tiny_encoder), tiny_encoder, items.texts, pooling).numpy()
    x = x - x.mean(axis=0)
    x /= np.sqrt((x**2).sum(axis=1).mean())
    head = LogisticRegression(C=run.summary["choices"]["c"], max_iter=300)
    expected = head.fit(x, labels[task.rows.train]).decision_function(x)
    np.testing.assert_allclose(model.predict(items), expected, atol=0.1)


def test_the_default_is_bert_unless_the_data_set_brings_no_encoder(run):
    config = compose(["model=transformer", "dataset=trec"])
    assert "bert-base-uncased" in config.encoder.name
    assert not config.model.needs.encodings
    with pytest.raises(MissingDataError, match="needs a text encoder"):
        run("train", "model=transformer")


@pytest.mark.parametrize("tuned", [False, True])
def test_the_embeddings_change_only_if_asked(reloaded, tiny_encoder, tuned):
    model = reloaded(f"tune_embeddings={tuned} train.epochs=1")[2]
    original = AutoModel.from_pretrained(tiny_encoder)
    after = next(m for m in model.network.modules() if isinstance(m, type(original)))
    tables = (network.get_input_embeddings().weight for network in (original, after))
    assert torch.equal(*tables) != tuned


def test_a_stopped_run_resumes_to_the_same_weights(reloaded, monkeypatch, capsys):
    overrides, save = "train.epochs=2 train.checkpoint_seconds=0 train.lr=0.003", checkpoint.save
    run = reloaded(overrides)[1]
    expected = run.child("validation").get("logits")
    shutil.rmtree(run.path)

    def save_and_stop(*arguments):
        save(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(checkpoint, "save", save_and_stop)
        reloaded(overrides)
    np.testing.assert_array_equal(
        reloaded(overrides)[1].child("validation").get("logits"), expected
    )
    assert "after epoch 1" in capsys.readouterr().err


ARCHITECTURES = {
    "albert": {"embedding_size": 16},
    "deberta": {"relative_attention": True, "pos_att_type": ["c2p", "p2c"]},
    "ernie": {},
}


@pytest.mark.parametrize("precision", ["float32", "bfloat16"])
@pytest.mark.parametrize("name", ARCHITECTURES)
def test_other_architectures_fine_tune(reloaded, tiny_encoder, tmp_path, name, precision):
    tokenizer, folder = AutoTokenizer.from_pretrained(tiny_encoder), tmp_path / name
    size = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    size |= {"vocab_size": len(tokenizer), "num_hidden_layers": 1}
    torch.manual_seed(0)
    original = AutoModel.from_config(AutoConfig.for_model(name, **size, **ARCHITECTURES[name]))
    original.save_pretrained(folder)
    tokenizer.save_pretrained(folder)

    overrides = f"encoder={folder} encoder.pooling=first encoder.precision={precision}"
    task, run, model = reloaded(f"{overrides} train.epochs=1 train.lr=0.003")
    texts = task.all_items.take(task.rows.validation).texts[:5]
    tuned = next(m for m in model.network.modules() if isinstance(m, type(original)))
    before, after = (pooled(net, folder, texts, "first") for net in (original.eval(), tuned))
    assert (before - after).abs().max() > 0.01
    weight, bias = (p.detach() for p in model.network.head.parameters())
    expected = layer_norm(after, [32]) @ weight + bias
    np.testing.assert_allclose(run.child("validation").get("logits")[:5], expected, atol=0.01)
