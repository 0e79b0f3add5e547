"""Chooses an encoder and an objective, by tuning each briefly on a sample of the rows.

The run's own encoder tries both objectives. Each larger one tries the better of them if it is a
sentence encoder, and else the head, provided that the time would also suffice to finish it.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

import torch

from gainer_cli.config.schema import EncoderConfig
from gainer_cli.errors import MissingDataError
from gainer_cli.progress import note
from gainer_cli.text.encoder import Encoder
from gainer_cli.tuning.labelled import Labelled, characters
from gainer_cli.tuning.probe import Probed, probe
from gainer_cli.tuning.recipe import Objective, Recipe
from gainer_cli.tuning.tuner import BATCH, Effort, tune

STEPS = 40
LEARNING_CHARACTERS, HELD_BACK_ROWS, HELD_BACK_CHARACTERS = 100_000, 800, 50_000
LONGEST_SHARE = 0.2  # of the time left, for the try of another encoder
TUNING_PER_ENCODING = 3  # the time of a pass that learns, over that of one that only reads
EXPORT_SECONDS_PER_WEIGHT = 2e-7
# A larger encoder gains more from the full run than a trial shows. On MR, MPNet and e5-small are
# level in the trial, and MPNet ends 2 points ahead on validation rows. This exponent, which is set
# by judgement, lets an encoder with three times the weights have a loss that is 6% higher.
SIZE_EXPONENT = 0.05


@dataclass(frozen=True)
class Tried:
    recipe: Recipe
    probed: Probed
    weights: int

    @property
    def loss_for_its_size(self) -> float:
        return float(self.probed.loss / self.weights**SIZE_EXPONENT)


class Trial:
    """`to_encode` counts the characters of all texts, and `deadline` is on the monotonic clock."""

    def __init__(
        self,
        train: Labelled,
        validation: Labelled,
        to_encode: int,
        deadline: float,
        device: str,
        seed: int,
    ) -> None:
        self.learning = train.sample(STEPS * BATCH, LEARNING_CHARACTERS, seed)
        validation = validation.within_reach_of(self.learning)
        self.held_back = validation.sample(HELD_BACK_ROWS, HELD_BACK_CHARACTERS, seed)
        self.epochs = min(math.ceil(STEPS * BATCH / len(self.learning) - 0.5), 5)
        self.to_encode, self.deadline, self.device, self.seed = to_encode, deadline, device, seed

    def untuned(self, configs: Sequence[EncoderConfig]) -> Probed:
        return probe(
            [Encoder(each, self.device) for each in configs], self.learning, self.held_back
        )

    def ranked(self, own: EncoderConfig, others: Sequence[EncoderConfig]) -> list[Tried]:
        """Return the recipes that there was time to try, best first."""
        tried = [*self._try(own, "head", share=1), *self._try(own, "contrast", share=1)]
        if not tried:
            return []
        better = best_first(tried)[0]
        for other in others:
            try:
                if other.pooling == "own":
                    tried += self._try(other, better.recipe.objective)
                else:  # its first token means nothing until it has been tuned for long
                    tried += self._try(replace(other, pooling="mean"), "head")
            except MissingDataError:
                note(f"{other.name} cannot be fetched, and is not tried.")
        return best_first(tried)

    def _try(
        self, config: EncoderConfig, objective: Objective, share: float = LONGEST_SHARE
    ) -> list[Tried]:
        encoder = Encoder(config, self.device)
        pace, weights = self._pace(encoder), sum(p.numel() for p in encoder.network.parameters())
        learnt, held = characters(self.learning.texts), characters(self.held_back.texts)
        tuning = pace * TUNING_PER_ENCODING * self.epochs * learnt
        trying, left = tuning + pace * (learnt + held), self.deadline - time.monotonic()
        # The runtime encodes on the CPU, wherever the encoder is tuned.
        reading = pace if self.device == "cpu" else self._pace(Encoder(config))
        finishing = reading * self.to_encode + EXPORT_SECONDS_PER_WEIGHT * weights
        recipe = Recipe(config, objective, finishing)
        if trying > share * left or trying + 2 * tuning + finishing > left:
            note(f"There is too little time to try {recipe}. --time gives more.")
            return []
        tune(encoder, objective, self.learning, Effort(self.epochs, 2 * tuning + 10), self.seed)
        probed = probe([encoder], self.learning, self.held_back)
        note(f"Tried {recipe}: loss {probed.loss:.3f}")
        return [Tried(recipe, probed, weights)]

    def _pace(self, encoder: Encoder) -> float:
        """Seconds to encode a character."""
        texts = sorted(self.learning.sample(2 * BATCH, 4000, self.seed).texts, key=len)
        batches = [texts[start : start + BATCH // 2] for start in range(0, len(texts), BATCH // 2)]
        with torch.no_grad():
            encoder.embed(batches[0])
            started = time.monotonic()
            for batch in batches:
                encoder.embed(batch).cpu()
        return (time.monotonic() - started) / max(characters(texts), 1)


def best_first(tried: Sequence[Tried]) -> list[Tried]:
    return sorted(tried, key=lambda each: each.loss_for_its_size)
