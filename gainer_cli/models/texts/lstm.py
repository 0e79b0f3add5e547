from dataclasses import dataclass

import numpy as np
import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, Positive, Rate
from gainer_cli.models.base import Items, Setup
from gainer_cli.models.layers import Dropout, mlp
from gainer_cli.models.texts.word_model import WordModel, Words


@dataclass(frozen=True)
class Sequences:
    """`rows` are the texts that have words. `running` [steps, rows] marks where `words` go."""

    texts: int
    rows: Tensor
    words: Words
    running: Tensor


class Layer(nn.Module):
    """One LSTM in each direction, over texts that are padded at the end.

    torch's packed sequences would spare the padding, but on a CPU their backward pass takes time
    quadratic in the length. Each text is reversed within its length, so no state sees padding.
    """

    def __init__(self, size: int, hidden: int, directions: int) -> None:
        super().__init__()
        self.directions = nn.ModuleList(nn.LSTM(size, hidden) for _ in range(directions))

    def forward(self, x: Tensor, lengths: Tensor) -> tuple[Tensor, Tensor]:
        """The states at each step, and each direction's final one."""
        steps = torch.arange(len(x), device=x.device)[:, None]
        texts = torch.arange(len(lengths), device=x.device)
        backwards = torch.where(steps < lengths, lengths - 1 - steps, steps)
        states, finals = [], []
        for lstm, order in zip(self.directions, (steps, backwards), strict=False):
            read, _ = lstm(x[order, texts])
            states.append(read[order, texts])
            finals.append(read[lengths - 1, texts])
        return torch.cat(states, dim=2), torch.cat(finals, dim=1)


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
        width = self.directions * self.hidden
        sizes = [embed.size] + [width] * (self.layers - 1)
        recur = nn.ModuleList(Layer(size, self.hidden, self.directions) for size in sizes)
        head = mlp(width, 0, self.setup.classes, self.dropout)
        return nn.ModuleDict(
            {"embed": embed, "drop": Dropout(self.dropout), "recur": recur, "head": head}
        )

    def lengths(self, items: Items) -> np.ndarray:
        return self.known(items.tokens).lengths

    def collate(self, items: Items) -> Sequences:
        tokens = self.known(items.tokens)
        rows = np.flatnonzero(tokens.lengths)
        lengths = tokens.lengths[rows].clip(max=self.max_words)
        steps = np.arange(lengths.max(initial=0))[:, None]
        running = steps < lengths
        words = self.look_up(tokens, tokens.ids[(tokens.offsets[rows] + steps)[running]])
        return Sequences(len(items), self.tensor(rows), words, self.tensor(running))

    def logits(self, batch: Sequences) -> Tensor:
        words = self.network.embed(batch.words)
        states = words.new_zeros(batch.texts, self.directions * self.hidden)
        if len(words):
            x = words.new_zeros(*batch.running.shape, words.shape[1])
            x[batch.running] = words
            for layer in self.network.recur:
                x, final = layer(self.network.drop(x), batch.running.sum(0))
            states[batch.rows] = final
        return self.network.head(states)
