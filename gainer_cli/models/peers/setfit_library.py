import sys
from contextlib import redirect_stdout
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gainer_cli.config.schema import Count
from gainer_cli.models.base import Fitted, Setup, TrainingData
from gainer_cli.models.peers.peer import Peer
from gainer_cli.runtime.bundle import Bundle
from gainer_cli.text.encoder import WEIGHTS
from gainer_cli.text.encoder_source import load

HEAD = ("classes_", "coef_", "intercept_")


class SetFitLibrary(Peer):
    """SetFit: `steps` batches of like and unlike pairs tune the encoder, and logistic regression
    reads its vectors. Tunstall et al., 2022.

    The library would pickle the regression, so its arrays are saved here.
    """

    library, packages = "SetFit", ("setfit",)

    def __init__(self, setup: Setup, *, steps: Count, pairs: Count) -> None:
        super().__init__(setup)
        self.steps, self.pairs = steps, pairs

    def fit(self, data: TrainingData) -> Fitted:
        from datasets import Dataset
        from setfit import SetFitModel, Trainer, TrainingArguments
        from sklearn.linear_model import LogisticRegression

        config = self.setup.config
        self.model = SetFitModel(
            self.setup.parts.encoder(config.device).network, LogisticRegression()
        )
        rows = Dataset.from_dict({"text": data.train.texts, "label": data.labels.tolist()})
        with TemporaryDirectory() as folder, redirect_stdout(sys.stderr):
            arguments = TrainingArguments(
                folder,
                max_steps=self.steps,
                num_iterations=self.pairs,
                seed=config.seed,
                save_strategy="no",
                report_to="none",
            )
            Trainer(model=self.model, args=arguments, train_dataset=rows).train()
        return Fitted({})

    def classify(self, texts: list[str]) -> np.ndarray:
        return self.model.predict(texts, as_numpy=True, use_labels=False, show_progress_bar=False)

    def probabilities(self, texts: list[str]) -> tuple[Any, Any]:
        probabilities = self.model.predict_proba(texts, as_numpy=True, show_progress_bar=False)
        return self.model.model_head.classes_, probabilities

    def save(self, bundle: Bundle) -> None:
        self.model.model_body.save(str(bundle.path / WEIGHTS), create_model_card=False)
        for name in HEAD:
            bundle.put(name, getattr(self.model.model_head, name))

    def load(self, bundle: Bundle) -> None:
        from setfit import SetFitModel
        from sklearn.linear_model import LogisticRegression

        head = LogisticRegression()
        vars(head).update({name: bundle.get(name) for name in HEAD})
        with bundle.child(WEIGHTS).on_disk() as folder:
            body = load(str(folder), None, device=self.setup.config.device)
        self.model = SetFitModel(body, head)
