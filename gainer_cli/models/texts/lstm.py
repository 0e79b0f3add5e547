from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence

from gainer_cli.config.schema import Count, Positive, Rate
from gainer_cli.models.base import Items, Setup
from gainer_cli.models.layers import Dropout, mlp
from gainer_cli.models.texts.word_model import WordModel, Words


@dataclass(frozen=True)
class Sequences:
    """`rows` are the texts that have words, longest first, and `words` go step by step.

    `running` is the number of texts that reach each step.
    """

    texts: int
    rows: Tensor
    words: Words
    running: Tensor


class LSTM(WordModel):
    """A stack of LSTMs that reads a text's first `max_words` known words.

        logits = Linear(dropout(the last layer's final state in each direction))

    Hochreiter and Schmidhuber, Neural Computation 1997, with the sizes of Karl and Scherp,
    https://arxiv.org/abs/2211.16878. Their code averages a text's words and recurs across the
    texts of a batch; this one recurs across the words of a text.
    """

    def __init__(
        self,
        setup: Setup,
        *,
        pretrained: bool,
        size: Count,
        deviation: Positive,
        hidden: Count,
        layers: Count,
        bidirectional: bool,
        dropout: Rate,
        max_words: Count,
    ) -> None:
        super().__init__(setup)
        self.size, self.hidden, self.layers, self.dropout = size, hidden, layers, dropout
        self.deviation, self.max_words = deviation, max_words
        self.directions = 2 if bidirectional else 1

    def build(self) -> nn.Module:
        embed = self.embedding(self.size, self.deviation)
        recur = nn.LSTM(
            embed.size,
            self.hidden,
            self.layers,
            dropout=self.dropout if self.layers > 1 else 0,
            bidirectional=self.directions == 2,
        )
        head = mlp(self.directions * self.hidden, 0, self.setup.classes, self.dropout)
        embed_and_drop = nn.Sequential(embed, Dropout(self.dropout))
        return nn.ModuleDict({"embed": embed_and_drop, "recur": recur, "head": head})

    def collate(self, items: Items) -> Sequences:
        tokens = self.known(items.tokens)
        rows = np.argsort(-tokens.lengths, kind="stable")[: np.count_nonzero(tokens.lengths)]
        lengths = tokens.lengths[rows].clip(max=self.max_words)
        steps = np.arange(lengths.max(initial=0))[:, None]
        running = steps < lengths
        words = self.look_up(tokens, tokens.ids[(tokens.offsets[rows] + steps)[running]])
        return Sequences(len(items), self.tensor(rows), words, torch.from_numpy(running.sum(1)))

    def logits(self, batch: Sequences) -> Tensor:
        x = self.network.embed(batch.words)
        states = x.new_zeros(batch.texts, self.directions * self.hidden)
        if len(x):
            _, (final, _) = self.network.recur(PackedSequence(x, batch.running))
            states[batch.rows] = final[-self.directions :].transpose(0, 1).flatten(1)
        return self.network.head(states)
