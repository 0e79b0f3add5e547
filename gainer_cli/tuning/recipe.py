"""What a trial chooses among, and what it found. It imports no torch, for a cached run's sake."""

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from gainer_cli.config.schema import EncoderConfig

Objective = Literal["head", "contrast"]
HOW = {"head": "with a classification head", "contrast": "contrastively"}


@dataclass(frozen=True)
class Recipe:
    """`finishing_seconds` is what it will take to export the encoder and to encode every text.

    `effort` multiplies the usual number of epochs.
    """

    encoder: EncoderConfig
    objective: Objective
    finishing_seconds: float = field(compare=False)
    effort: int = 1

    @classmethod
    def of(cls, values: dict[str, Any]) -> "Recipe":
        return replace(cls(**values), encoder=EncoderConfig(**values["encoder"]))

    def __str__(self) -> str:
        longer = f", for {self.effort} times the epochs" if self.effort > 1 else ""
        return f"{self.encoder.name} {HOW[self.objective]}{longer}"


@dataclass(frozen=True)
class Verdict:
    """Whether a tuned encoder is `kept`. `default` and `tuned` are scores on validation rows."""

    kept: bool
    reason: str
    recipe: Recipe | None = None
    default: float | None = None
    tuned: float | None = None

    @classmethod
    def of(cls, values: dict[str, Any]) -> "Verdict":
        """The reverse of `asdict`."""
        return replace(cls(**values), recipe=values["recipe"] and Recipe.of(values["recipe"]))

    @property
    def message(self) -> str:
        did = f"Tuned {self.recipe}. " if self.recipe else ""
        return did + self.reason + ("" if self.kept else " The default model is kept.")

    def summary(self) -> dict[str, object]:
        return {
            "kept": self.kept,
            "encoder": self.recipe.encoder.name if self.recipe else None,
            "objective": self.recipe.objective if self.recipe else None,
            "default": self.default,
            "tuned": self.tuned,
            "message": self.message,
        }
