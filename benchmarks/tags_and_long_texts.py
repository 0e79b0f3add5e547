"""Reuters as a user's file of tags, and what reading long texts in pieces gains.

python benchmarks/tags_and_long_texts.py [reuters] [r8] [newsgroups]

Two files are read from the data folder: `reuters21578_modapte.csv.gz` (split, topics, title, body)
and `20news_test.csv.gz` (label, text), the by-date test part of 20 Newsgroups.
"""

import sys
import tempfile
from pathlib import Path

import pandas as pd
from harness import at_least, run_gainer

from gainer_cli.config.workspace import Workspace

BASELINES = ("tfidf-svm", "encoder-logreg", "fasttext")
POSTS = 2000


def table(name):
    if not (path := Workspace().data_dir / name).exists():
        return print(f"Skipped: {path} is missing.")
    return pd.read_csv(path, dtype=str, keep_default_na=False)


def reuters():
    if (stories := table("reuters21578_modapte.csv.gz")) is None:
        return
    for part, rows in stories.groupby("split"):
        rows.to_csv(home / f"{part}.csv", index=False)
    columns = ["--text", "title", "--text", "body", "--label", "topics", "--tags", " "]
    scores = {}
    for model in ("gainer-plus", *BASELINES):
        typed = [*columns, "-o", home / "model", "split=random", f"model={model}"]
        run_gainer("fit", home / "train.csv", *typed)
        test = run_gainer("eval", "--model-dir", home / "model", "--file", home / "test.csv")[0]
        scores[model] = round(100 * test["test"]["micro_f1"], 2)
        macro = 100 * test["test"]["macro_f1"]
        print(f"Reuters, {model}: micro F1 {scores[model]}, macro F1 {macro:.2f}", flush=True)
    ours = scores.pop("gainer-plus")
    at_least("Reuters, micro F1", ours, max(88, *scores.values()), "%")


def in_pieces(name, *data):
    first, all_pieces = (
        100 * run_gainer("eval", "model=gainer-plus", *data, pieces)[0]["test"]["accuracy"]
        for pieces in ("encoder.pieces=1", "encoder.pieces=8")
    )
    at_least(f"{name} in pieces, against the first piece", all_pieces, round(first, 2), "%")


def r8():
    in_pieces("R8", "dataset=r8", "split=standard")


def newsgroups():
    if (posts := table("20news_test.csv.gz")) is not None:
        posts.sample(POSTS, random_state=0).to_csv(file := home / "posts.csv", index=False)
        columns = ["--text", "text", "--label", "label"]
        in_pieces("20 Newsgroups", "--file", file, *columns, "split=kfold", "split.folds=5")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (reuters, r8, newsgroups)}
    with tempfile.TemporaryDirectory() as scratch:
        home = Path(scratch)
        for name in sys.argv[1:] or parts:
            parts[name]()
