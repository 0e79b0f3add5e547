from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.utils.rnn import PackedSequence, pack_padded_sequence

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.base import Items, Setup
from gainer_cli.models.layers import Dropout, mlp
from gainer_cli.models.texts.word_model import WordModel, Words


@dataclass(frozen=True)
class Sequences:
    """`words` are in the order of `packing`, which holds the texts that have any: `rows`."""

    texts: int
    rows: Tensor
    words: Words
    packing: PackedSequence | None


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
        hidden: Count,
        layers: Count,
        bidirectional: bool,
        dropout: Rate,
        max_words: Count,
    ) -> None:
        super().__init__(setup)
        self.size, self.hidden, self.layers, self.dropout = size, hidden, layers, dropout
        self.directions, self.max_words = 2 if bidirectional else 1, max_words

    def build(self) -> nn.Module:
        embed = self.embedding(self.size)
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
        rows = np.flatnonzero(tokens.lengths)
        lengths = tokens.lengths[rows].clip(max=self.max_words)
        packing, ids = None, tokens.ids
        if len(rows):
            places = torch.from_numpy(tokens.offsets[rows] + np.arange(lengths.max())[:, None])
            packing = pack_padded_sequence(places, torch.from_numpy(lengths), enforce_sorted=False)
            packing, ids = packing.to(self.backend.device), tokens.ids[packing.data.numpy()]
        return Sequences(len(items), self.tensor(rows), self.look_up(tokens, ids), packing)

    def logits(self, batch: Sequences) -> Tensor:
        x = self.network.embed(batch.words)
        states = x.new_zeros(batch.texts, self.directions * self.hidden)
        if batch.packing is not None:
            _, (final, _) = self.network.recur(PackedSequence(x, *batch.packing[1:]))
            states[batch.rows] = final[-self.directions :].transpose(0, 1).flatten(1)
        return self.network.head(states)
