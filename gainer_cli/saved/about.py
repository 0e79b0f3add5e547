"""What a saved model says of itself, in about.json."""

from dataclasses import asdict, dataclass, field
from typing import Any

from gainer_cli.datasets.source import FittedColumns
from gainer_cli.runtime.bundle import Bundle


@dataclass(frozen=True)
class About:
    """Describes a saved model. A field added later needs a default, so that older models open.

    config             the settings. Only a model that runs on torch reads them again.
    overrides          the settings as they were typed
    parts              the folders under `parts/`
    counts             the number of each class's labelled rows
    precision          the number type of the encoder's ONNX graph
    ids, node_labels   a graph's nodes, and each one's class or rarest tag
    readings           each column's name, and how it was understood
    node_columns       the fields of a `Column` for each column of the nodes' features
    encoders           the name of each encoder that gainer-plus kept, and the layers that it reads
    early_share        the share of held-back texts that the look-up table answered alone
    """

    config: dict[str, Any]
    overrides: list[str]
    columns: FittedColumns
    parts: list[str] = field(default_factory=list)
    counts: list[int] | None = None
    precision: str | None = None
    ids: list[str] | None = None
    node_labels: list[int] | None = None
    readings: list[tuple[str, str]] | None = None
    node_columns: list[dict[str, Any]] | None = None
    encoders: list[tuple[str, list[int]]] | None = None
    early_share: float | None = None

    @classmethod
    def of(cls, values: dict[str, Any]) -> "About":
        columns: Any = {
            k: tuple(v) if isinstance(v, list) else v for k, v in values["columns"].items()
        }
        others = {key: value for key, value in values.items() if key != "columns"}
        return cls(columns=FittedColumns(**columns), **others)

    @classmethod
    def read(cls, folder: Bundle) -> "About":
        return cls.of(folder.get("about"))

    def write(self, folder: Bundle) -> None:
        folder.put("about", asdict(self))

    @property
    def task(self) -> str:
        return str(self.config["task"])

    @property
    def model(self) -> str:
        return str(self.config["model"]["name"])
