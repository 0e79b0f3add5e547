from torch import Tensor, nn

from gainer_cli.config.schema import Count, Rate
from gainer_cli.models.base import Items, Setup
from gainer_cli.models.layers import mlp
from gainer_cli.models.texts.word_model import Bags, WordModel


class WideMLP(WordModel):
    """One wide hidden layer on a bag of words.

        logits = Linear(dropout(ReLU(mean of the tokens' embeddings)))

    Galke and Scherp, ACL 2022, https://arxiv.org/abs/2109.03777
    Unlike the source, it reads words in place of BERT's word pieces, and embeddings start small.
    """

    def __init__(self, setup: Setup, *, hidden: Count, dropout: Rate) -> None:
        super().__init__(setup)
        self.hidden, self.dropout = hidden, dropout

    def build(self) -> nn.Module:
        head = nn.Sequential(nn.ReLU(), mlp(self.hidden, 0, self.setup.classes, self.dropout))
        return nn.ModuleDict({"embed": self.embedding(self.hidden), "head": head})

    def collate(self, items: Items) -> Bags:
        return self.bags(items)

    def logits(self, batch: Bags) -> Tensor:
        return self.network.head(batch.means @ self.network.embed(batch.words))
