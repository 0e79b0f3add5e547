import sys
from contextlib import redirect_stdout
from typing import Any

import numpy as np

from gainer_cli.config.schema import Count
from gainer_cli.models.base import Fitted, Setup, TrainingData
from gainer_cli.models.peers.peer import Peer
from gainer_cli.runtime.bundle import Bundle


class Model2VecLibrary(Peer):
    """model2vec: static token vectors distilled from the encoder, then trained with the library's
    own classifier, which stops early on the validation rows. All else is at its defaults."""

    library, packages = "model2vec", ("model2vec", "skeletoken")

    def __init__(self, setup: Setup, *, dimensions: Count) -> None:
        super().__init__(setup)
        self.dimensions = dimensions

    def fit(self, data: TrainingData) -> Fitted:
        from model2vec.distill import distill_from_model
        from model2vec.train import StaticModelForClassification

        config = self.setup.config
        network = self.setup.parts.encoder(config.device).network
        seen = np.flatnonzero(np.isin(data.validation_labels, data.labels))
        held_back = {
            "X_val": data.validation.take(seen).texts or None,
            "y_val": list(map(str, data.validation_labels[seen])) or None,
        }
        with redirect_stdout(sys.stderr):
            static = distill_from_model(
                network.transformers_model, network.tokenizer, None, config.device, self.dimensions
            )
            classifier = StaticModelForClassification.from_static_model(model=static)
            labels, run = list(map(str, data.labels)), {"random_seed": config.seed}
            classifier.fit(data.train.texts, labels, device=config.device, **held_back, **run)
        self.model = classifier.to_pipeline()
        return Fitted({})

    def classify(self, texts: list[str]) -> np.ndarray:
        return self.model.predict(texts).astype(int)

    def probabilities(self, texts: list[str]) -> tuple[Any, Any]:
        return self.model.classes_, self.model.predict_proba(texts)

    def save(self, bundle: Bundle) -> None:
        self.model.save_pretrained(str(bundle.path))

    def load(self, bundle: Bundle) -> None:
        from model2vec.inference import StaticModelPipeline

        with bundle.on_disk() as folder:
            self.model = StaticModelPipeline.from_pretrained(folder)
