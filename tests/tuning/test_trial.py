import time
from dataclasses import replace

import numpy as np

from gainer_cli.config.schema import EncoderConfig
from gainer_cli.tuning.labelled import Labelled
from gainer_cli.tuning.trial import Trial


def test_a_tight_budget_goes_to_the_runs_own_encoder(tiny_encoder, monkeypatch, capsys):
    """At a second a character, a try takes 2,720 s of the 10,000, and 7,520 with what follows."""
    monkeypatch.setattr(Trial, "_pace", lambda self, encoder: 1.0)
    rows = Labelled(["late", "bill"] * 20, np.arange(40) % 2, ["", ""])
    trial = Trial(rows, rows, 0, time.monotonic() + 10_000, "cpu", 0)
    own = EncoderConfig(str(tiny_encoder), precision="float32")
    assert trial.ranked(own, [replace(own, max_tokens=16)])[0].recipe.encoder == own
    said = capsys.readouterr().err
    assert (said.count("Tried "), said.count("too little time")) == (2, 1)
