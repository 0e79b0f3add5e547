"""Short-text classification (GAINER §5.1, InducT-GAT). Each model declares the graph it runs on."""

from functools import cached_property
from typing import Any

import numpy as np

from gainer_cli.tasks.stc_word_graph import word_graph_parts
from gainer_cli.tasks.task import Parts, Task

GRAPHS = {"word": word_graph_parts}


class ShortTextTask(Task):
    @cached_property
    def _parts(self) -> Parts:
        kind = self.config.model.graph
        return {} if kind == "none" else GRAPHS[kind](self)

    def graph_parts(self) -> Parts:
        return self._parts

    def radius_features(self) -> np.ndarray:
        return self._parts["graph"].get("features")

    def model_settings(self) -> dict[str, Any]:
        return {"text_head": self.config.text_head} if self.config.model.graph == "word" else {}
