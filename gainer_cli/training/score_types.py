"""The shapes of scores, which are fractions from 0 to 1. They are written as JSON as they stand."""

from typing import NotRequired, TypedDict


class Overall(TypedDict):
    """Only tags have a micro F1, and their accuracy is the share of rows with every tag right."""

    accuracy: float
    macro_f1: float
    micro_f1: NotRequired[float]
    n: int


class Intervals(TypedDict):
    accuracy_interval: list[float]
    macro_f1_interval: list[float]
    micro_f1_interval: NotRequired[list[float]]


class OfClass(TypedDict):
    label: str
    precision: float
    recall: float
    f1: float
    n: int
    recall_interval: NotRequired[list[float]]


class Confusion(TypedDict):
    label: str
    predicted: str
    n: int


class OfLevel(TypedDict):
    """Of the rows that are labelled down to that level of a hierarchy. The top one is 1."""

    level: int
    accuracy: float
    accuracy_interval: list[float]
    n: int


class ScoreReport(Overall, Intervals):
    per_class: list[OfClass]
    confused: list[Confusion]
    method: NotRequired[str]
    levels: NotRequired[list[OfLevel]]
