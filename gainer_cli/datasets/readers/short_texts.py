"""The short-text data sets, each in the layout of its source."""

import json
import re
import unicodedata
import zipfile
from dataclasses import replace
from pathlib import Path

import numpy as np

from gainer_cli.datasets.copies import plain
from gainer_cli.datasets.dataset import TEST, TRAIN, VALIDATION, Dataset
from gainer_cli.tables.reading import read_columns
from gainer_cli.tables.specs import TableFormat

Pairs = list[tuple[str, str]]

LAST_CLASS_OF_GOODS = 34
NICE_TEST_SHARE = 0.3
TREC_CLASSES = {"ABBR": "abbreviation", "DESC": "description", "ENTY": "entity", "HUM": "human"}
TREC_CLASSES |= {"LOC": "location", "NUM": "number"}

# Eyes, an optional nose and a mouth, either way round; then whatever parentheses are left.
_EMOTICON = re.compile(
    r"(?:&gt;|>)?[:;=]['\-^o]? ?(?:[()\[\]{}<>/\\|*@$]+|[DPpOoSsLd3]+(?![A-Za-z0-9]))"
    r"|[()]+'?-?[:;=]|[()]"
)


def read_split_json(file: Path, names: list[str] | None = None) -> Dataset:
    """{"train": {"0": {"text": …, "label": …}}, "test": …}; `names` replace numbered labels."""
    content = json.loads(file.read_bytes())

    def pairs(part: str) -> Pairs:
        rows = content[part].values()
        return [(row["text"], names[int(row["label"])] if names else row["label"]) for row in rows]

    return Dataset.of_parts({TRAIN: pairs("train"), TEST: pairs("test")})


def read_twitter(file: Path, keep_emoticons: bool) -> Dataset:
    """The tweets were labelled by their emoticons, which therefore give the labels away."""
    dataset = read_split_json(file, ["negative", "positive"])
    if keep_emoticons:
        return dataset
    return replace(dataset, texts=[remove_emoticons(text) for text in dataset.texts or []])


def remove_emoticons(text: str) -> str:
    return " ".join(_EMOTICON.sub(" ", text).split())


def read_mr(train_texts: Path, train_labels: Path, test_texts: Path, test_labels: Path) -> Dataset:
    def pairs(texts: Path, labels: Path) -> Pairs:
        names = [("negative", "positive")[int(label)] for label in _lines(labels)]
        return list(zip(_lines(texts, "latin-1"), names, strict=True))

    return Dataset.of_parts(
        {TRAIN: pairs(train_texts, train_labels), TEST: pairs(test_texts, test_labels)}
    )


def read_label_tab_text(
    train: Path, test: Path, validation: Path | None = None, names: list[str] | None = None
) -> Dataset:
    """`names` describe numbered labels."""

    def pairs(path: Path) -> Pairs:
        rows = [line.split("\t", 1) for line in _lines(path) if line.strip()]
        return [(text, label) for label, text in rows]

    files = {TRAIN: train, VALIDATION: validation, TEST: test}
    dataset = Dataset.of_parts({part: pairs(path) for part, path in files.items() if path})
    return dataset.described({str(number): name for number, name in enumerate(names or ())})


def read_trec(archive: Path) -> Dataset:
    """Each line is `COARSE:fine question`. The fine label is left out."""

    def pairs(member: str) -> Pairs:
        lines = zipfile.Path(archive, member).read_text(encoding="latin-1").strip().split("\n")
        return [(line.partition(" ")[2], line.partition(":")[0]) for line in lines]

    dataset = Dataset.of_parts({TRAIN: pairs("qc/train.txt"), TEST: pairs("qc/test.txt")})
    return dataset.described(TREC_CLASSES)


def read_leaky_trec(texts: Path, index: Path) -> Dataset:
    parts: dict[str, Pairs] = {"train": [], "test": []}
    for text, line in zip(_lines(texts), _lines(index), strict=True):
        _, part, label = line.split("\t")
        parts[part].append((text, label))
    return Dataset.of_parts({TRAIN: parts["train"], TEST: parts["test"]})


def read_nice(file: Path, goods_or_services: bool) -> Dataset:
    """WIPO's terms, cleaned and cut 70/30 as Karl and Scherp do, with one fixed shuffle."""
    terms, classes = read_columns(file, ["term", "class_number"], TableFormat()).values
    pairs = [(_plain_term(term), label) for term, label in zip(terms, classes, strict=True)]
    shuffled = [pairs[i] for i in np.random.RandomState(0).permutation(len(pairs))]
    cut = round(NICE_TEST_SHARE * len(pairs))
    dataset = Dataset.of_parts({TRAIN: shuffled[cut:], TEST: shuffled[:cut]})
    return _goods_or_services(dataset) if goods_or_services else dataset


def read_nice_2022(train: Path, test: Path, goods_or_services: bool) -> Dataset:
    dataset = read_label_tab_text(train, test)
    return _goods_or_services(dataset) if goods_or_services else dataset


def read_banking(train: Path, test: Path, **few_shot: Path) -> Dataset:
    def pairs(path: Path) -> Pairs:
        texts, labels = read_columns(path, ["text", "category"], TableFormat()).values
        return list(zip(texts, labels, strict=True))

    return _with_shots(Dataset.of_parts({TRAIN: pairs(train), TEST: pairs(test)}), few_shot)


def read_clinc(file: Path, **few_shot: Path) -> Dataset:
    """The 150 intents, without the out-of-scope queries."""
    content = json.loads(file.read_bytes())
    parts = {TRAIN: content["train"], VALIDATION: content["val"], TEST: content["test"]}
    return _with_shots(Dataset.of_parts(parts), few_shot)


def read_hwu(
    train_texts: Path, train_labels: Path, test_texts: Path, test_labels: Path, **few_shot: Path
) -> Dataset:
    parts = {TRAIN: _parallel(train_texts, train_labels), TEST: _parallel(test_texts, test_labels)}
    return _with_shots(Dataset.of_parts(parts), few_shot)


def _with_shots(dataset: Dataset, files: dict[str, Path]) -> Dataset:
    """Finds the lower-cased rows of the files `texts_K` and `labels_K` among the training rows."""
    if not files:
        return dataset
    assert dataset.texts and dataset.published is not None
    row_of = {
        (plain(dataset.texts[row]), dataset.classes[dataset.labels[row]]): row
        for row in np.flatnonzero(dataset.published[0] == TRAIN)[::-1]
    }
    shots = np.zeros(len(dataset.labels), np.int8)
    for k in (10, 5):
        pairs = _parallel(files[f"texts_{k}"], files[f"labels_{k}"])
        shots[[row_of[plain(text), label] for text, label in pairs]] = k
    return replace(dataset, shots=shots)


def _parallel(texts: Path, labels: Path) -> Pairs:
    return list(zip(_lines(texts), _lines(labels), strict=True))


def _lines(path: Path, encoding: str = "utf-8-sig") -> list[str]:
    """Split on line feeds alone: MR holds byte 0x85, which `splitlines` takes for a break."""
    return path.read_text(encoding=encoding).rstrip("\n").split("\n")


def _plain_term(term: str) -> str:
    letters = unicodedata.normalize("NFKD", term).encode("ascii", "ignore").decode().lower()
    return " ".join(re.sub(r"\[.*?\]|[^a-z0-9]", " ", letters).split())


def _goods_or_services(dataset: Dataset) -> Dataset:
    is_service = np.array([int(name) > LAST_CLASS_OF_GOODS for name in dataset.classes], np.int64)
    return replace(dataset, labels=is_service[dataset.labels], classes=["goods", "services"])
