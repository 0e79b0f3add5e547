from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from gainer_cli.config.schema import Count, Positive
from gainer_cli.models.base import Fitted, Setup, TrainingData
from gainer_cli.models.peers.peer import Peer
from gainer_cli.runtime.bundle import Bundle

LABEL, FILE = "__label__", "model.bin"
BUCKETS = 200_000  # with far fewer and one thread, the library can stop at a NaN


class FastTextLibrary(Peer):
    """The fastText library with word pairs, on our cleaned words. Joulin et al., 2017.

    Of the `schedules`, each epochs and a learning rate, it takes the one that validates best.
    """

    library, packages = "fastText", ("fasttext",)

    def __init__(self, setup: Setup, *, schedules: list[tuple[Count, Positive]]) -> None:
        super().__init__(setup)
        self.schedules = schedules
        self.tokenize = setup.parts.tokenizer()

    def fit(self, data: TrainingData) -> Fitted:
        import fasttext

        seed, lines = self.setup.config.seed, self._cleaned(data.train.texts)
        order = np.random.default_rng(seed).permutation(len(lines))
        fixed = {"wordNgrams": 2, "bucket": BUCKETS, "thread": 1, "verbose": 0, "seed": seed}
        only = [data.choices.get("schedule", 0)]
        tried = []
        with TemporaryDirectory() as folder:
            file = Path(folder) / "train.txt"
            file.write_text(
                "".join(f"{LABEL}{data.labels[i]} {lines[i]}\n" for i in order), "utf-8"
            )
            for number in range(len(self.schedules)) if len(data.validation) else only:
                epochs, lr = self.schedules[number]
                self.model = fasttext.train_supervised(str(file), epoch=epochs, lr=lr, **fixed)
                right = (self.classify(data.validation.texts) == data.validation_labels).sum()
                tried.append((right, number, self.model))
        _, number, self.model = max(tried, key=lambda each: each[0])
        return Fitted({"schedule": number})

    def classify(self, texts: list[str]) -> np.ndarray:
        labels = self.model.predict(self._cleaned(texts))[0]
        return np.array([int(each[0].removeprefix(LABEL)) for each in labels], int)

    def probabilities(self, texts: list[str]) -> tuple[Any, Any]:
        # Its call for many texts can repeat the first probability for all classes.
        labels, probabilities = zip(
            *(self.model.predict(t, -1) for t in self._cleaned(texts)), strict=True
        )
        return np.char.replace(labels, LABEL, ""), probabilities

    def save(self, bundle: Bundle) -> None:
        bundle.path.mkdir(parents=True, exist_ok=True)
        self.model.save_model(str(bundle.path / FILE))

    def load(self, bundle: Bundle) -> None:
        import fasttext

        with bundle.on_disk() as folder:
            self.model = fasttext.load_model(str(folder / FILE))

    def _cleaned(self, texts: list[str]) -> list[str]:
        return list(map(" ".join, map(self.tokenize, texts)))
