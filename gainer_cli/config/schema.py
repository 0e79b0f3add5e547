"""The typed settings of one run. `conf/` holds the values and explains each key."""

from dataclasses import dataclass, field, replace
from typing import Annotated, Any, Literal

from pydantic import ConfigDict, Field

from gainer_cli.limits import MAX_RADIUS

Count = Annotated[int, Field(ge=1)]
CountOrZero = Annotated[int, Field(ge=0)]
Positive = Annotated[float, Field(gt=0)]
NonNegative = Annotated[float, Field(ge=0)]
Rate = Annotated[float, Field(ge=0, lt=1)]
Share = Annotated[float, Field(ge=0, le=1)]
Grid = Annotated[list[Positive], Field(min_length=1)]

TaskName = Literal["stc", "tag", "coherence"]
GraphKind = Literal["none", "word", "document-word", "corpus", "views", "text", "node", "subgraph"]
Measure = Literal["accuracy", "macro_f1", "roc_auc"]
Engine = Literal["auto", "dgl", "torch"]
FeatureSource = Literal["bow", "text", "explanations", "predictions", "structure"]
VECTOR_SOURCE = "(encoder|e5|glove|spacy|svd)"

STRICT = ConfigDict(extra="forbid", allow_inf_nan=False)


class Section:
    __pydantic_config__ = STRICT


@dataclass(frozen=True)
class SourceFile(Section):
    """A download (`url`, `sha256`), or a file that the user puts under the data folder."""

    url: str | None = None
    sha256: str | None = None
    path: str | None = None
    optional: bool = False


@dataclass(frozen=True)
class DatasetConfig(Section):
    name: str
    task: TaskName | None
    about: str
    reader: str | None
    files: dict[str, SourceFile] = field(default_factory=dict)
    options: dict[str, Any] = field(default_factory=dict)
    how_to_get: str = ""


@dataclass(frozen=True)
class Needs(Section):
    """What the stages prepare for a model besides its graph."""

    tokens: bool = False
    radius: bool = False
    vectors: bool = False
    encoder: bool = False
    encodings: bool = False
    sentences: bool = False
    tuned_encoder: bool = False
    teacher: bool = False
    words: bool = False


@dataclass(frozen=True)
class ModelConfig(Section):
    """`package` names where `source` lies, if that is outside gainer."""

    name: str
    about: str
    source: str
    graph: GraphKind
    needs: Needs
    transductive: bool = False
    tags: bool = False
    settings: dict[str, Any] = field(default_factory=dict)
    package: str | None = None


@dataclass(frozen=True)
class SplitConfig(Section):
    name: Literal[
        "few-shot", "standard", "random", "kfold", "all", "k-shot", "published-shots", "given"
    ]
    shots: CountOrZero = 20
    validation_shots: CountOrZero = 20
    pool: Share = 0.0
    validation: Annotated[float, Field(gt=0, lt=1)] = 0.2
    test: Annotated[float, Field(gt=0, lt=1)] = 0.2
    stratified: bool = True
    label_share: Annotated[float, Field(gt=0, le=1)] = 1.0
    folds: Annotated[int, Field(ge=3, le=100)] = 10
    fold: CountOrZero | None = None
    published_test: bool = False
    inner_validation: Rate = 0.0
    picks: Literal["by-class", "random", "suggested"] = "by-class"
    round_shots: Count = 1
    test_picked: bool = False
    columns: Count = 1

    @property
    def parts(self) -> int:
        """Return the number of runs that it stands for: one for each fold, or for each column."""
        return (
            {"kfold": self.folds, "given": self.columns}.get(self.name, 1)
            if self.fold is None
            else 1
        )


@dataclass(frozen=True)
class CorpusConfig(Section):
    """`shards` are Parquet files to download if `file` is not there."""

    name: str
    min_count: Count
    file: SourceFile | None = None
    lead_sections: bool = False
    how_to_get: str = ""
    shards: list[SourceFile] = field(default_factory=list)


@dataclass(frozen=True)
class VectorsConfig(Section):
    """`glove` reads --vectors FILE, or else the file `member` of the download `archive`."""

    name: Annotated[str, Field(pattern=rf"^{VECTOR_SOURCE}(\+{VECTOR_SOURCE})*$")]
    size: Count = 200
    spacy_model: str = "en_core_web_lg"
    e5: str = "e5"  # a file of conf/encoder/, or any name that `encoder=` takes
    archive: SourceFile | None = None
    member: str = ""

    @property
    def sources(self) -> list[str]:
        return self.name.split("+")


@dataclass(frozen=True)
class EncoderConfig(Section):
    name: str | None
    revision: str | None = None
    pooling: Literal["own", "mean", "first"] = "own"
    max_tokens: Annotated[int, Field(ge=4)] | None = None
    precision: Literal["auto", "float32", "bfloat16"] = "auto"
    prompt: str | None = None
    pieces: Annotated[int, Field(ge=1, le=1000)] = 8
    second: str | None = None


@dataclass(frozen=True)
class RadiusConfig(Section):
    name: Literal["stationary", "literal", "fixed", "confident", "stable", "label", "gate"]
    hops: Annotated[int, Field(ge=0, le=MAX_RADIUS)] = 2
    penalty: Positive = 1.0

    @property
    def guided(self) -> bool:
        """Whether the rule reads the training labels."""
        return self.name not in ("stationary", "literal", "fixed")


@dataclass(frozen=True)
class FeaturesConfig(Section):
    sources: Annotated[list[FeatureSource], Field(min_length=1)]
    if_present: bool = False
    finetune: bool = False
    finetune_epochs: Count = 4
    finetune_lr: Positive = 2e-5
    published_embeddings: bool = False
    max_words: Count = 4000
    power: Positive = 1.0
    row_sum: Positive = 1.0


@dataclass(frozen=True)
class TextConfig(Section):
    cleaning: Literal["paper", "words", "unicode", "symbols"]
    stop_words: bool
    stop_list: SourceFile


@dataclass(frozen=True)
class GraphConfig(Section):
    window: Annotated[int, Field(ge=2, le=1000)]
    word_edges: CountOrZero
    weighted: bool
    min_count: Count
    neighbours: Annotated[int, Field(ge=1, le=1000)]
    topics: Annotated[int, Field(ge=0, le=1000)] = 0
    tagger: str | None = "en_core_web_md"
    entities: bool = False
    max_texts: CountOrZero = 200_000


@dataclass(frozen=True)
class TextHeadConfig(Section):
    hidden: Count
    dropout: Rate
    threshold: Share
    max_texts: Annotated[int, Field(ge=0, le=10_000)]


@dataclass(frozen=True)
class CoherenceConfig(Section):
    nouns: Literal["content", "spacy"]
    spacy_model: str
    min_tokens: CountOrZero
    similarity: Share
    k: Annotated[int, Field(ge=2, le=5)]
    window: Annotated[int, Field(ge=2, le=20)]
    merge_isomorphic: bool
    pattern_edges: bool
    features: Literal["encoder", "constant"]
    one_hot_patterns: bool


@dataclass(frozen=True)
class TrainConfig(Section):
    epochs: Count
    lr: Positive
    weight_decay: NonNegative
    batch_size: CountOrZero
    patience: CountOrZero
    validate_every: Count
    monitor: Literal["accuracy", "macro_f1", "roc_auc", "loss"]
    optimizer: Literal["adam", "adamw"]
    schedule: Literal["constant", "linear"]
    checkpoint_seconds: NonNegative
    warmup: Rate = 0.0


@dataclass(frozen=True)
class TuningConfig(Section):
    minutes: NonNegative = 0.0
    encoders: list[str] = field(default_factory=lambda: ["mpnet", "roberta"])
    device: Annotated[str, Field(pattern=r"^(auto|cpu|cuda(:\d+)?)$")] = "auto"

    def times(self, share: float) -> "TuningConfig":
        return replace(self, minutes=share * self.minutes)


@dataclass(frozen=True)
class RunConfig(Section):
    task: TaskName
    dataset: DatasetConfig
    model: ModelConfig
    split: SplitConfig
    corpus: CorpusConfig
    vectors: VectorsConfig
    encoder: EncoderConfig
    radius: RadiusConfig
    features: FeaturesConfig
    text: TextConfig
    graph: GraphConfig
    text_head: TextHeadConfig
    coherence: CoherenceConfig
    train: TrainConfig
    tau: Positive
    max_radius: Annotated[int, Field(ge=1, le=MAX_RADIUS)]
    inference: Literal["attach", "exact"]
    seed: Annotated[int, Field(ge=0, lt=2**32)]
    device: Annotated[str, Field(pattern=r"^(cpu|cuda(:\d+)?)$")]
    engine: Engine
    refit: bool = False
    keep_texts: bool = False
    tuning: TuningConfig = field(default_factory=TuningConfig)
    preset: str = "default"
    measure: Measure = "accuracy"
