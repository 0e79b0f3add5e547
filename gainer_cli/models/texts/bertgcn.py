from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import elu, layer_norm, pad

from gainer_cli.config.schema import Count, Positive, Rate, Share
from gainer_cli.models.base import Items, Setup
from gainer_cli.models.layers import Dropout, Linear
from gainer_cli.models.neural import NeuralModel
from gainer_cli.models.texts.transformer import FineTunedEncoder
from gainer_cli.sparse.graph import Graph
from gainer_cli.training.loop import ParameterGroup

ENCODER_HEAD_DROPOUT = 0.0


class BertGCN(NeuralModel):
    """A GCN on TextGCN's graph, where a text's row of X is its encoding and a word's is zero.

        p = λ softmax(Â dropout(ELU(Â X W1)) W2) + (1 − λ) softmax(Linear(X)),  λ = `share`

    The encoder and Linear start as `model=transformer` left them. With `joint`, X is a memory:
    each step encodes its batch with gradients, and all of X is encoded anew to validate.
    Lin et al., Findings of ACL 2021, https://arxiv.org/abs/2105.05727
    """

    items_per_prediction = 1_000_000

    def __init__(
        self,
        setup: Setup,
        *,
        hidden: Count,
        dropout: Rate,
        share: Share,
        joint: bool,
        encoder_lr: Positive,
    ) -> None:
        super().__init__(setup)
        self.hidden, self.dropout, self.share = hidden, dropout, share
        self.joint, self.encoder_lr = joint, encoder_lr
        self._stale = False

    @cached_property
    def graph(self) -> Graph:
        return Graph(self.setup.parts.adjacency(), self.backend)

    @cached_property
    def tuned(self) -> FineTunedEncoder:
        model = FineTunedEncoder(self.setup, ENCODER_HEAD_DROPOUT)
        if saved := self.setup.parts.tuned_encoder():
            model.load(saved)
        else:
            model.network = model.build()
        return model

    def build(self) -> nn.Module:
        encoded, classes = self.setup.parts.text_states(), self.setup.classes
        x = torch.from_numpy(encoded.states)
        head = Linear(x.shape[1], classes)
        if encoded.head:
            head.load_state_dict({k: torch.from_numpy(v) for k, v in vars(encoded.head).items()})
        network = nn.ModuleDict(
            {
                "first": Linear(x.shape[1], self.hidden, bias=False),
                "second": nn.Sequential(Dropout(self.dropout), Linear(self.hidden, classes, False)),
                "head": head,
            }
        )
        network.register_buffer("x", x, persistent=self.joint)
        if self.joint:
            network["encoder"] = self.tuned.network.encoder
        return network

    def parameter_groups(self) -> list[ParameterGroup]:
        net = self.network
        slow = [*net.head.parameters(), *(net.encoder.parameters() if self.joint else ())]
        slow = [weight for weight in slow if weight.requires_grad]
        gcn: ParameterGroup = {"params": [*net.first.parameters(), *net.second.parameters()]}
        was_tuned = self.setup.parts.tuned_encoder() is not None
        if was_tuned or self.joint:
            return [gcn, {"params": slow, "lr": self.encoder_lr}]
        return [gcn, {"params": slow}]

    def collate(self, items: Items) -> Items:
        return items

    def logits(self, batch: Items) -> Tensor:
        net, graph, rows = self.network, self.graph, self.tensor(batch.rows)
        x = net.x
        if self.joint and net.training:
            x = x.index_copy(0, rows, _normed(self.tuned.encoder.embed(batch.texts)))
            net.x, self._stale = x.detach(), True
        h = elu(graph.propagate(pad(net.first(x), (0, 0, 0, graph.size - len(x)))))
        both = torch.stack([graph.propagate(net.second(h))[rows], net.head(x[rows])])
        shares = x.new_tensor([self.share, 1 - self.share]).log()[:, None, None]
        return (shares + both.log_softmax(2)).logsumexp(0)

    def precompute(self) -> None:
        if self._stale:
            texts = self.setup.parts.text_states().texts
            self.network.x = _normed(self.tensor(self.tuned.encoder.encode(texts)))
            self._stale = False


def _normed(encodings: Tensor) -> Tensor:
    return layer_norm(encodings, encodings.shape[1:])
