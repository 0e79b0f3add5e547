"""Thousands of classes, and answers that stop above a leaf.

python benchmarks/many_classes.py [accuracy] [growth] [large] [levels]

A WordNet definition's class is its hypernym. The files are those of wordnet.py, with the edges'
`relation`. No encoder is used, except by `levels`, so that the peers have the same features.
"""

import json
import sys
import zipfile
from functools import cache

import numpy as np
import pandas as pd
from harness import at_least, at_most, run_gainer
from own_files import HOME, Rows, fitted, parts_of, predicted, table_of, task_of
from sklearn.neighbors import KNeighborsClassifier
from sklearn.svm import LinearSVC

from gainer_cli.config.schema import SourceFile
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.download import locate
from gainer_cli.runtime.answering import Request
from gainer_cli.runtime.ngrams import Ngrams
from gainer_cli.runtime.tokenizer import Tokenizer
from gainer_cli.runtime.tokens import Tokens
from gainer_cli.saved.model import SavedModel

TESTED, PRECISION = 1000, 0.95


@cache
def senses():
    folder = Workspace().data_dir / "wordnet"
    nodes = pd.read_csv(folder / "oewn_nodes.csv.gz", dtype=str, keep_default_na=False)
    edges = pd.read_csv(folder / "oewn_edges.csv.gz").query("relation == 'hypernym'")
    joined = nodes.merge(edges.drop_duplicates("source"), left_on="id", right_on="source")
    return joined.sample(frac=1, random_state=0)


def hypernyms(classes, rows):
    """Return training and test rows of the commonest hypernyms, whose names say nothing."""
    kept = senses()[senses()["target"].isin(senses()["target"].value_counts().index[:classes])]
    every = Rows(kept["text"].tolist(), pd.factorize(kept["target"])[0].astype(str))
    return every.take(range(TESTED, min(TESTED + rows, len(kept)))), every.take(range(TESTED))


def fit(rows, *options):
    typed = ("--text", "text", "--label", "label", "encoder=none", "--outputs", HOME / "outputs")
    return run_gainer("fit", table_of(rows), *typed, "-o", HOME / "model", *options)[1:]


def accuracy():
    for classes in (50, 500, 3000):
        train, test = hypernyms(classes, 6000)
        fit(train)
        given = predicted(SavedModel.open(HOME / "model").predictor, test.texts)
        tokens = [Tokens.of(map(Tokenizer("symbols"), each.texts)) for each in (train, test)]
        x, tested = map(Ngrams.of(tokens[0], True, True).transform, tokens)
        peers = KNeighborsClassifier(1, metric="cosine"), LinearSVC(C=0.3, dual=True, tol=0.1)
        near, svm = (100 * each.fit(x, train.labels).score(tested, test.labels) for each in peers)
        name = f"{classes} classes, beside a nearest neighbour ({near:.1f}) and an SVM ({svm:.1f})"
        at_least(name, 100 * np.mean(given == test.labels), round(max(near, svm), 1), "%")


def growth():
    """The same rows, whose classes are merged ten to one for the smaller task."""
    for classes in (500, 3000):
        rows = hypernyms(classes, 8000)[0]
        numbers = rows.labels.astype(int)
        tags = [[f"{n % k};{(7 * n + 3) % k}" for n in numbers] for k in (classes // 10, classes)]
        plain = [numbers % (classes // 10), numbers]
        for kind, labels, options in (("classes", plain, ()), ("tags", tags, ("--tags", ";"))):
            few, many = (fit(Rows(rows.texts, np.array(each)), *options) for each in labels)
            name = f"{classes} {kind} over {classes // 10}"
            at_most(f"{name}, time ({many[0]:.0f} s)", many[0] / few[0], 2)
            at_most(f"{name}, memory ({many[1]:.2f} GB)", many[1] / few[1], 2)


def large():
    train, test = hypernyms(3000, 50_000)
    for preset in ("default", "fast"):
        seconds, memory = fit(train, f"preset={preset}")
        given = predicted(SavedModel.open(HOME / "model").predictor, test.texts)
        name = f"{len(train.texts):,} rows, preset={preset} ({np.mean(given == test.labels):.1%})"
        at_most(name, seconds, 300, "s")
        at_most("  its memory", memory, 3, "GB")


def trees():
    """Yield each set's name for the encoder's cache, and its training and test rows."""
    with zipfile.ZipFile(
        locate(*[*task_of("trec").config.dataset.files.values()], Workspace())
    ) as z:
        parts = [
            z.read(f"qc/{part}.txt").decode("latin-1").splitlines() for part in ("train", "test")
        ]
    pairs = ([line.strip().split(" ", 1) for line in lines] for lines in parts)
    yield (
        "trec",
        *(Rows([t for _, t in p], np.array([n.replace(":", ">") for n, _ in p])) for p in pairs),
    )

    url = task_of("clinc150").config.dataset.files["file"].url.replace("data_full", "domains")
    domains = json.loads(locate(SourceFile(url), Workspace()).read_bytes())
    path = {intent: f"{domain}>{intent}" for domain, each in domains.items() for intent in each}
    train, test = (
        Rows(e.texts, np.array([path[n] for n in e.labels])) for e in parts_of("clinc150")
    )
    yield "clinc150", train.take(range(0, len(train.texts), 4)), test

    kept = senses()[senses()["target"].isin(senses()["target"].value_counts().index[:150])]
    top = kept.groupby("target")["label"].transform(lambda each: each.mode()[0])
    paths = top.str.replace(".", ">") + ">" + pd.factorize(kept["target"])[0].astype(str)
    every = Rows(kept["text"].tolist(), paths.to_numpy(str))
    yield None, every.take(range(2000, 8000)), every.take(range(2000))


def levels():
    for name, train, test in trees():
        settings, rows = () if name else ("encoder=none",), []
        for separator in (None, ">"):
            predictor = fitted(train, *settings, levels=separator)
            answers = predictor.answer(test.texts, Request(precision=PRECISION))
            rows.append(pd.DataFrame(answers.columns(predictor.answering.classes, "")))
        flat, tree = (100 * np.mean(each["guess"] == test.labels) for each in rows)
        at_least(
            f"{name or 'WordNet'}: leaf accuracy, against the flat model's", tree, round(flat, 1)
        )
        given = rows[1]["predicted"].to_numpy(str)
        right = np.char.startswith(np.char.add(test.labels, ">"), np.char.add(given, ">"))
        at_least("  precision", 100 * right[given != ""].mean(), 100 * PRECISION - 1, "%")
        gained = (given != "")[rows[0]["predicted"] == ""].mean()
        at_least("  answered of the texts that the flat model withholds", 100 * gained, 20, "%")


if __name__ == "__main__":
    if not (Workspace().data_dir / "wordnet").exists():
        sys.exit(print("Skipped: the WordNet files are missing; see docs/performance.md."))
    for part in sys.argv[1:] or ("accuracy", "growth", "large", "levels"):
        globals()[part]()
