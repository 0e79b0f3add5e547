from dataclasses import replace
from functools import cached_property

import torch
from torch import Tensor, nn

from gainer_cli.config.schema import Count, Positive, Rate
from gainer_cli.models.base import Fitted, Setup, TrainingData
from gainer_cli.models.layers import Linear, mlp
from gainer_cli.models.texts.corpus_gcn import CorpusGCN, WordStateReader, WordStates, node_states
from gainer_cli.models.texts.lstm import Layer


class STGCNBiLSTM(WordStateReader):
    """Trains STGCN, freezes its states H, and reads each text's word states with a BiLSTM.

        a = softmax_i(c · tanh(W h_i + b)), over the BiLSTM's states h
        logits = Linear(dropout(Σ_i a_i h_i ‖ the text's row of H ‖ the text's encoding, if any))

    Ye et al., ECAI 2020, as in the authors' code, https://github.com/yzhihao/STGCN. Their paper
    appends BERT's word states to the BiLSTM's input instead.
    """

    def __init__(
        self,
        setup: Setup,
        *,
        gcn_hidden: Count,
        gcn_dropout: Rate,
        gcn_lr: Positive,
        gcn_epochs: Count,
        hidden: Count,
        dropout: Rate,
        max_words: Count,
    ) -> None:
        super().__init__(setup, max_words)
        self.gcn = CorpusGCN(setup, gcn_hidden, gcn_dropout, gcn_lr, gcn_epochs)
        self.hidden, self.dropout = hidden, dropout

    @cached_property
    def of_texts(self) -> Tensor:
        encoded = self.setup.config.model.needs.tuned_encoder
        encodings = [self.tensor(self.setup.parts.text_states().states)] if encoded else []
        return torch.cat([self.table[: self.first_word], *encodings], dim=1)

    def fit(self, data: TrainingData) -> Fitted:
        gcn, epochs = self.gcn.fit(data)
        self.states = node_states(gcn)
        fitted = super().fit(data)
        return replace(fitted, choices={**fitted.choices, "gcn_epochs": epochs})

    def build(self) -> nn.Module:
        hidden, width = self.hidden, 2 * self.hidden
        return nn.ModuleDict(
            {
                "recur": Layer(self.states.shape[1], hidden, directions=2),
                "score": nn.Sequential(Linear(width, hidden), nn.Tanh(), Linear(hidden, 1, False)),
                "head": mlp(width + self.of_texts.shape[1], 0, self.setup.classes, self.dropout),
            }
        )

    def logits(self, batch: WordStates) -> Tensor:
        net, present = self.network, batch.present[:, :, None]
        h, _ = net.recur(batch.x, batch.present.sum(0))
        attention = net.score(h).masked_fill(~present, -1e9).softmax(0) * present
        return net.head(torch.cat([(attention * h).sum(0), self.of_texts[batch.rows]], dim=1))
