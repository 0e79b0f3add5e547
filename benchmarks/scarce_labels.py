"""No labels beside the nearest name and beside BART, and the time of a round of `suggest`.

python benchmarks/scarce_labels.py [guards] [rounds] [bart]

The accuracies with few labels are in `gainer reproduce scarce-labels`, `published-shots` and
`suggestions`.
"""

import csv
import sys
import time

import numpy as np
from harness import at_least, best_seconds, report, run_python
from own_files import (
    HOME,
    Rows,
    config_of,
    dataset_of,
    fitted,
    parts_of,
    predicted,
    table_of,
    task_of,
    thinned,
)

from gainer_cli.datasets.meanings import meanings
from gainer_cli.fitting.fit import fit

GUARDED_SETS = "banking77 hwu64 snippets tagmynews trec sst2 mr twitter"
# BART reads each text once for each class.
BART_SAMPLES = {"snippets": 100, "tagmynews": 100, "banking77": 40, "clinc150": 30}


def names_of(name):
    """Each class with the words that an encoder reads for it."""
    dataset = task_of(name).dataset
    return dict(zip(dataset.classes, meanings(dataset), strict=True))


def class_file(name):
    dataset = task_of(name).dataset
    classes = dataset.classes
    described = zip(classes, dataset.descriptions or [""] * len(classes), strict=True)
    (HOME / "classes.txt").write_text("".join(f"{label}: {text}\n" for label, text in described))
    return HOME / "classes.txt"


def without_labels(name, rows):
    return fitted(rows, label=None, classes=class_file(name))


def half_absent(rows):
    classes = np.random.default_rng(0).permutation(np.unique(rows.labels))
    return rows.take(np.flatnonzero(np.isin(rows.labels, classes[: (len(classes) + 1) // 2])))


def guards():
    forms = {"as published": lambda rows: rows, "thinned 20 to 1": lambda rows: thinned(rows, 20)}
    for name in GUARDED_SETS.split():
        for form, change in (forms | {"half the classes absent": half_absent}).items():
            train, test = map(change, parts_of(name))
            predictor, names = without_labels(name, train), names_of(name)
            encode = predictor.scorer.encoder.encode
            nearest = np.array(list(names))[
                (encode(test.texts) @ encode(list(names.values())).T).argmax(1)
            ]
            ours, plain = (
                100 * (g == test.labels).mean() for g in (predicted(predictor, test.texts), nearest)
            )
            at_least(f"{name}, {form}: {ours:.1f} less {plain:.1f}", ours - plain, -2, "points")


def rounds():
    train = parts_of("banking77")[0]
    pool = table_of(Rows(train.texts, np.full(len(train.texts), "")), "pool.csv")
    typed = ["-m", "gainer_cli", "suggest", "--text", "text", "--label", "label", "-n", 200]
    typed += ["--outputs", HOME / "empty"]
    first = run_python([*typed, pool, "-o", HOME / "one.csv"])[1]
    with (HOME / "one.csv").open(newline="", encoding="utf-8") as file:
        labelled = table_of(
            train.take([int(row["row"]) - 1 for row in csv.DictReader(file)]), "one.csv"
        )
    second = run_python([*typed, pool, labelled, "-o", HOME / "two.csv"])[1]
    report("The second round of suggest against the first, 10,003 texts", second, first, 5)


def bart():
    """Through transformers' own pipeline, in bfloat16 where the processor has it."""
    from transformers import pipeline

    from gainer_cli.config.machine import resolved_precision

    precision = resolved_precision("auto", "cpu")
    peer = pipeline("zero-shot-classification", "facebook/bart-large-mnli", dtype=precision)
    for name, size in BART_SAMPLES.items():
        (train, test), names = parts_of(name), names_of(name)
        sample = test.take(np.random.default_rng(0).permutation(len(test.texts))[:size])
        predictor = fit(
            dataset_of(train, None, classes=class_file(name)), config_of()
        ).model.predictor
        ours = 100 * (predicted(predictor, sample.texts) == sample.labels).mean()
        started = time.perf_counter()
        ranked = peer(sample.texts, list(names.values()), batch_size=min(len(names), 32))
        seconds = time.perf_counter() - started
        right = [
            each["labels"][0] == names[y] for each, y in zip(ranked, sample.labels, strict=True)
        ]
        at_least(f"{name}, {size} texts, against BART", ours, round(100 * np.mean(right), 1), "%")
        report(
            "  Predicting",
            best_seconds(lambda p=predictor, s=sample: p.answer(s.texts)),
            seconds,
            100,
        )


if __name__ == "__main__":
    parts = {part.__name__: part for part in (guards, rounds, bart)}
    for name in sys.argv[1:] or parts:
        parts[name]()
