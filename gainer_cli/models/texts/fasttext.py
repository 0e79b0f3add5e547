from torch import Tensor, nn

from gainer_cli.config.schema import Count
from gainer_cli.models.base import Items, Setup
from gainer_cli.models.layers import Linear
from gainer_cli.models.texts.word_model import Bags, WordModel


class FastText(WordModel):
    """fastText's supervised model at its defaults: single words, and no subwords.

        logits = Linear(mean of the tokens' embeddings)

    Joulin et al., EACL 2017, https://arxiv.org/abs/1607.01759
    Unlike the source, it trains with Adam on batches, and a bias replaces the end-of-line token.
    """

    def __init__(self, setup: Setup, *, size: Count) -> None:
        super().__init__(setup)
        self.size = size

    def build(self) -> nn.Module:
        head = Linear(self.size, self.setup.classes)
        return nn.ModuleDict({"embed": self.embedding(self.size), "head": head})

    def collate(self, items: Items) -> Bags:
        return self.bags(items)

    def logits(self, batch: Bags) -> Tensor:
        return self.network.head(batch.means @ self.network.embed(batch.words))
