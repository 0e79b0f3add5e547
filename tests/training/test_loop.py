import copy
from dataclasses import replace
from itertools import count
from types import SimpleNamespace

import pytest
import torch
from torch import nn
from torch.nn.functional import cross_entropy

from gainer_cli.config.schema import TrainConfig
from gainer_cli.errors import GainerError
from gainer_cli.models.layers import mlp
from gainer_cli.training import loop
from gainer_cli.training.loop import Objective, train

CONFIG = TrainConfig(
    epochs=12,
    lr=0.05,
    weight_decay=0.01,
    batch_size=0,
    patience=0,
    validate_every=1,
    monitor="accuracy",
    optimizer="adam",
    schedule="constant",
    checkpoint_seconds=0,
)
X = torch.randn(40, 4, generator=torch.Generator().manual_seed(0))
Y = (X[:, 0] > X[:, 1] ** 2).long()


def objective(dropout=0.0, interrupt_at=None):
    torch.manual_seed(0)
    network, steps = mlp(4, 8, 2, dropout), count(1)

    def loss(rows):
        if next(steps) == interrupt_at:
            raise KeyboardInterrupt
        rows = slice(30) if rows is None else rows
        return cross_entropy(network(X[rows]), Y[rows])

    groups = [{"params": list(network.parameters())}]
    return Objective(network, groups, 30, loss, lambda: (network(X[30:]), Y[30:]))


def scripted(margins):
    """At its nth validation, two rows of class 0 get the nth pair of margins."""
    base, each, seen = objective(), iter(margins), []

    def validate():
        seen.append(copy.deepcopy(base.network.state_dict()))
        return torch.tensor([[m, 0.0] for m in next(each)]), torch.zeros(2, dtype=torch.long)

    return replace(base, validate=validate), seen


@pytest.mark.parametrize(("name", "kind"), [("adam", "Adam"), ("adamw", "AdamW")])
@pytest.mark.parametrize(("schedule", "last_factor"), [("constant", 1.0), ("linear", 0.0)])
def test_the_loop_matches_plain_torch(name, kind, schedule, last_factor):
    def two_rates():
        made = objective()
        first, *rest = made.network.parameters()
        groups = [{"params": [first], "lr": 0.001}, {"params": rest}]
        return replace(made, parameter_groups=groups, validate=None)

    ours, plain = two_rates(), two_rates()
    train(ours, replace(CONFIG, optimizer=name, schedule=schedule))
    optimizer = getattr(torch.optim, kind)(plain.parameter_groups, 0.05, weight_decay=0.01)
    rates = torch.optim.lr_scheduler.LinearLR(optimizer, 1.0, last_factor, total_iters=12)
    for _ in range(12):
        optimizer.zero_grad()
        plain.loss(None).backward()
        optimizer.step()
        rates.step()
    torch.testing.assert_close(ours.network.state_dict(), plain.network.state_dict())


@pytest.mark.parametrize(("monitor", "best"), [("accuracy", 3), ("loss", 2)])
def test_the_weights_of_the_best_epoch_are_kept(monitor, best):
    made, seen = scripted([(0.1, 0.1), (9, -0.1), (0.2, 0.2), (-1, -1)])
    assert train(made, replace(CONFIG, epochs=4, monitor=monitor)).best_epoch == best
    torch.testing.assert_close(made.network.state_dict(), seen[best - 1], rtol=0, atol=0)


def test_patience_counts_from_the_last_gain_in_score_or_loss():
    made, _ = scripted([(0.1, 0.1), (0, -1), (9, -0.1), *[(-1, -1)] * 9])
    progress = train(made, replace(CONFIG, patience=3))
    assert (progress.best_epoch, progress.epoch) == (1, 6)


def test_the_last_epoch_is_always_validated():
    curve = train(objective(), replace(CONFIG, validate_every=5), stop_after=7).curve
    assert [point["epoch"] for point in curve if "validation_loss" in point] == [5, 7]


def test_batches_cover_each_row_once_in_each_epoch():
    base, batches = objective(), []
    made = replace(base, loss=lambda rows: batches.append(rows.tolist()) or base.loss(rows))
    train(made, replace(CONFIG, epochs=2, batch_size=8))
    assert max(map(len, batches)) == 8 and batches[:4] != batches[4:]
    for epoch in (batches[:4], batches[4:]):
        assert sorted(row for rows in epoch for row in rows) == list(range(30))


@pytest.mark.parametrize("more", [{}, {"batch_size": 16, "schedule": "linear"}])
def test_a_resumed_run_ends_as_an_unbroken_one_does(tmp_path, more):
    config, file = replace(CONFIG, **more), tmp_path / "state.safetensors"
    unbroken = objective(dropout=0.3)
    expected = train(unbroken, config)
    with pytest.raises(KeyboardInterrupt):
        train(objective(dropout=0.3, interrupt_at=10), config, file)
    # From the first epoch, this one would be interrupted too.
    resumed = objective(dropout=0.3, interrupt_at=17 if more else 4)
    assert train(resumed, config, file).curve == expected.curve
    weights = (each.network.state_dict() for each in (resumed, unbroken))
    torch.testing.assert_close(*weights, rtol=0, atol=0)


@pytest.mark.parametrize("damage", ["cut", "counters", "numbers"])
def test_a_damaged_checkpoint_starts_the_run_again(tmp_path, capsys, damage):
    file = tmp_path / "state.safetensors"
    expected = train(objective(), CONFIG, file).curve
    content = file.read_bytes()
    damaged = {
        "cut": content[:-1],
        "counters": content.replace(b"best_epoch", b"best_epoxx"),
        "numbers": content[:-6000] + bytes(6000),
    }
    file.write_bytes(damaged[damage])
    assert train(objective(), CONFIG, file).curve == expected
    assert "is damaged" in capsys.readouterr().err


def test_a_loss_that_is_not_finite_stops_the_run_with_its_cause():
    made = objective()
    nn.init.constant_(next(made.network.parameters()), torch.inf)
    with pytest.raises(GainerError, match=r"the loss became nan in epoch 1\. Lower train\.lr"):
        train(made, CONFIG)
    with pytest.raises(GainerError, match="validation loss became nan in epoch 2"):
        train(scripted([(1, 1), (torch.nan, 1)])[0], CONFIG)


def test_batches_of_like_length_cover_every_row_once_and_change_each_epoch():
    lengths, seen, base = torch.randperm(30).numpy(), [], objective()

    def loss(rows):
        seen.append(sorted(lengths[rows].tolist()))
        return base.loss(rows)

    train(replace(base, loss=loss, lengths=lengths), replace(CONFIG, epochs=2, batch_size=3))
    in_order = [[start, start + 1, start + 2] for start in range(0, 30, 3)]
    assert sorted(seen[:10]) == sorted(seen[10:]) == in_order
    assert in_order != seen[:10] != seen[10:]


@pytest.mark.parametrize(
    ("schedule", "factors"), [("constant", [0.5, 1, 1, 1]), ("linear", [0.5, 0.75, 0.5, 0.25])]
)
def test_the_rate_rises_over_the_warmup(schedule, factors):
    """Under a constant gradient, each of Adam's steps is as long as the rate."""
    network, places = nn.Linear(1, 1, bias=False), []

    def loss(rows):
        places.append(network.weight.item())
        return network.weight.sum()

    config = replace(CONFIG, epochs=2, batch_size=1, weight_decay=0, warmup=0.5, schedule=schedule)
    train(Objective(network, [{"params": [network.weight]}], 2, loss, None), config)
    steps = -torch.tensor([*places, network.weight.item()]).diff()
    assert (steps / config.lr).tolist() == pytest.approx(factors, abs=1e-4)


def test_a_run_that_is_stopped_inside_an_epoch_resumes_there(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr(loop, "LEAST_SECONDS_BETWEEN_CHECKPOINTS_IN_AN_EPOCH", 0)
    config, file = replace(CONFIG, batch_size=6, schedule="linear"), tmp_path / "checkpoint"
    whole = objective(0.3)
    curve = train(whole, config).curve
    with pytest.raises(KeyboardInterrupt):
        train(objective(0.3, interrupt_at=14), config, file)
    resumed = objective(0.3)
    assert train(resumed, config, file).curve == curve
    assert "after epoch 2 and 3 batches" in capsys.readouterr().err
    torch.testing.assert_close(resumed.network.state_dict(), whole.network.state_dict())


def test_a_time_limit_ends_the_run_and_takes_the_rate_down_with_it(monkeypatch):
    made, rates = objective(), []
    monkeypatch.setattr(loop, "time", SimpleNamespace(monotonic=lambda: len(rates)))

    def loss(rows):
        rates.append(made.parameter_groups[0]["lr"])
        return made.loss(rows)

    config = replace(CONFIG, batch_size=6, schedule="linear")
    progress = train(replace(made, loss=loss), config, seconds=8)
    assert rates == pytest.approx([config.lr * (1 - step / 8) for step in range(8)])
    assert "validation_loss" in progress.curve[-1]
