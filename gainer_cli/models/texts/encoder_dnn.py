from torch import Tensor, nn

from gainer_cli.config.schema import CountOrZero, Rate
from gainer_cli.models.base import Items, Setup, TrainingData
from gainer_cli.models.layers import mlp
from gainer_cli.models.learnt import Learnt
from gainer_cli.models.neural import NeuralModel


class EncoderDNN(NeuralModel):
    """A two-layer network on a frozen encoder's output e, which GAINER calls XLNet+DNN.

        output = ReLU(e W1 + b1) W2 + b2

    `hidden=0` is a linear head. StructSim's code has dropout before the second layer only; here
    it comes before both, as in SGR's head.
    Yadati, "GAINER", EACL 2024, Appendix C.3.
    """

    size: Learnt[int]

    def __init__(self, setup: Setup, *, hidden: CountOrZero, dropout: Rate) -> None:
        super().__init__(setup)
        self.hidden, self.dropout = hidden, dropout

    def remember(self, data: TrainingData) -> None:
        self.size = self.collate(data.train).shape[1]

    def build(self) -> nn.Module:
        return mlp(self.size, self.hidden, self.setup.classes, self.dropout)

    def collate(self, items: Items) -> Tensor:
        assert items.encodings is not None
        return self.tensor(items.encodings)
