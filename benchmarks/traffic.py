"""Promises that rest on a sample of live texts, and `drift`.

python benchmarks/traffic.py [promise SET DRAWS] | [alarms] | [headlines]
"""

import gzip
import io
import json
import sys

import numpy as np
import pandas as pd
from harness import at_least, at_most
from own_files import Rows, config_of, dataset_of, parts_of, table_of, task_of

from gainer_cli.config.schema import SourceFile
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.download import locate
from gainer_cli.fitting.fit import fit
from gainer_cli.predicting.drift import Watch
from gainer_cli.progress import collecting
from gainer_cli.runtime import rows as runtime
from gainer_cli.runtime.answering import Request
from gainer_cli.runtime.errors import RequestError
from gainer_cli.saved.baseline import WITH_FAMILIARITY
from gainer_cli.training.policy_scores import policy_scores

GITHUB = "https://raw.githubusercontent.com"
HINT3 = f"{GITHUB}/hellohaptik/HINT3/99965c892ea9a6801a87083d3861b0b04c91a4e7/dataset/v2"
INTENTS = f"{GITHUB}/jianguoz/Few-Shot-Intent-Detection/fa9553312b1dba54b1be0aae2d30b13171f898e5"
NYT = f"{GITHUB}/cran/RTextTools/95f6a1b20bc214e15e3d631b093ada19254675e4/data/NYTimes.csv.gz"
OTHER, SAMPLE, PROMISE, A_CLASS = "other", 200, 0.8, 15


def fetched(url):
    return locate(SourceFile(url), Workspace())


def some_of_each(rows):
    """A chatbot is written with few examples a class, and 20 draws take 120 fits."""
    shuffled = pd.Series(rows.labels).sample(frac=1, random_state=0)
    return rows.take(np.sort(shuffled.groupby(shuffled).head(A_CLASS).index))


def mattress():
    tables = (pd.read_csv(fetched(f"{HINT3}/{p}/sofmattress_{p}.csv")) for p in ("train", "test"))
    return [
        Rows(t["sentence"].tolist(), t["label"].replace("NO_NODES_DETECTED", OTHER).to_numpy(str))
        for t in tables
    ]


def banking77():
    """The 50 intents in scope of BANKING77-OOS, with the original labels; the other 27 are not."""
    kept = fetched(f"{INTENTS}/Datasets/BANKING77-OOS/train/label").read_text().lower().split()
    train, test = parts_of("banking77")
    inside = [np.isin(np.char.lower(each.labels), kept) for each in (train, test)]
    live = Rows(test.texts, np.where(inside[1], test.labels, OTHER))
    return some_of_each(train.take(np.flatnonzero(inside[0]))), live.take(range(0, 3080, 3))


def clinc150():
    (train, test), file = parts_of("clinc150"), task_of("clinc150").config.dataset.files["file"]
    outside = [text for text, _ in json.loads(fetched(file.url).read_bytes())["oos_test"]][::2]
    inside = test.take(range(0, 4500, 9))
    return some_of_each(train), Rows(
        inside.texts + outside, np.append(inside.labels, [OTHER] * 500)
    )


def promise(name, draws=20):
    (train, live), found = globals()[name](), []
    for draw in range(int(draws)):
        order = np.random.default_rng(draw).permutation(len(live.texts))
        sample, rest = table_of(live.take(order[:SAMPLE]), "sample.csv"), live.take(order[SAMPLE:])
        with collecting(shown=False):
            dataset = dataset_of(train, more_files=(sample,), traffic=sample, other=OTHER)
            predictor = fit(dataset, config_of()).model.predictor
        labels = np.array([dataset.classes.index(each) for each in rest.labels])
        plain = predictor.answer(rest.texts)
        try:
            asked = Request(precision=PROMISE)
            given = predictor.answering(plain.scores, asked, runtime.Rows(rest.texts)).given
        except RequestError:  # a promise that is refused is not broken, and answers nothing
            given = np.full(len(labels), -1)
        scores = policy_scores(predictor.answering, labels, given, dataset.other)
        held = scores["precision_interval"][1] >= PROMISE
        accuracy = np.mean(plain.given == labels)
        found.append((held, scores["precision"] or np.nan, scores["in_scope_recall"], accuracy))
    held, precision, recall, accuracy = 100 * np.nanmean(found, axis=0)
    floors = (70, 79) if name == "mattress" else (0, 0)
    refused = int(np.isnan(found)[:, 1].sum())
    at_least(
        f"{name}: {draws} draws ({refused} refused), precision {precision:.1f}; held", held, 90, "%"
    )
    at_least("  in-scope texts answered rightly", recall, floors[0], "%")
    at_least("  accuracy with 'other' as a class", accuracy, floors[1], "%")


def watched(model, texts):
    watch, rows = Watch(model), runtime.Rows(texts)
    watch.add(rows, model.predictor.answer(rows, WITH_FAMILIARITY))
    return watch


def alarms():
    """Each set has its test texts drawn anew from all its rows, and some classes left unseen."""
    for name, unseen, size in (("hwu64", 6, 3000), ("tagmynews", 1, 3000), ("snippets", 1, 3000)):
        rng, rows = np.random.default_rng(0), parts_of(name)[0]
        rows = rows.take(rng.permutation(len(rows.texts))[: size + 3000])
        is_new = np.isin(rows.labels, rng.permutation(np.unique(rows.labels))[:unseen])
        with collecting(shown=False):
            model = fit(dataset_of(rows.take(np.flatnonzero(~is_new[:size]))), config_of()).model
        watch, labels, is_new = watched(model, rows.texts[size:]), rows.labels[size:], is_new[size:]
        known, new, errors = np.flatnonzero(~is_new), np.flatnonzero(is_new), []

        def drawn(pool, count, p=None, rng=rng):
            return rng.choice(pool, count, replace=p is not None, p=p)

        false = np.mean([watch.drift(drawn(known, 500)).drifted for _ in range(100)])
        mixed = (np.append(drawn(known, 450), drawn(new, 50)) for _ in range(100))
        at_most(f"{name}: false alarms", 100 * false, 5, "%")
        at_least("  alarms", 100 * np.mean([watch.drift(each).drifted for each in mixed]), 80, "%")
        for _ in range(50):
            shares = dict(zip(model.classes, rng.dirichlet([1] * len(model.classes)), strict=True))
            p = (
                np.array([shares[n] for n in labels[known]])
                / pd.Series(labels[known]).groupby(labels[known]).transform("size").to_numpy()
            )
            chosen = drawn(known, 500, p / p.sum())
            for c in watch.drift(chosen).classes:
                true = np.mean(labels[chosen] == c.label)
                covers = c.interval[0] <= shares[c.label] <= c.interval[1]
                errors.append((abs(c.estimated - true), abs(c.counted - true), covers))
        ours, counting, covered = np.mean(errors, axis=0)
        at_most(
            f"  error of shares over counting's ({covered:.0%} covered)", ours / counting, 2 / 3
        )


def headlines():
    content = gzip.decompress(fetched(NYT).read_bytes()).decode("latin-1")
    table = pd.read_csv(io.StringIO(content), sep=";", dtype=str)
    year = pd.to_datetime(table["Date"], format="%d-%b-%y").dt.year
    early, late = table[year <= 2000], table[year >= 2002]
    with collecting(shown=False):
        rows = Rows(early["Title"].tolist(), early["Topic.Code"].to_numpy(str))
        model = fit(dataset_of(rows), config_of()).model
    (topic,) = (
        c for c in watched(model, late["Title"].tolist()).drift().classes if c.label == "16"
    )
    true, name = np.mean(late["Topic.Code"] == "16"), f"Topic 16 rose from {topic.trained:.1%}"
    told = f"{name} to {true:.1%}; estimated {topic.estimated:.1%}, counted {topic.counted:.1%}"
    at_least(
        f"{told}; its interval starts at", 100 * topic.interval[0], round(100 * topic.trained, 1)
    )


if __name__ == "__main__":
    if sys.argv[1:]:
        globals()[sys.argv[1]](*sys.argv[2:])
    else:
        for each in ("mattress", "banking77", "clinc150"):
            promise(each)
        alarms()
        headlines()
