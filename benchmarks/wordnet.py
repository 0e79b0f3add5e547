"""A real large graph through `fit --edges`: 107,525 senses of Open English WordNet in 45 classes.

It reads `wordnet/oewn_nodes.csv.gz` (id, text, label) and `wordnet/oewn_edges.csv.gz` (source,
target) under the data folder; docs/performance.md describes them. The ids and the order of
the rows give the class away, so both are drawn anew. A fifth of the labels are hidden from `fit`.
"""

import csv
import gzip
import tempfile
from pathlib import Path

import numpy as np
from harness import at_least, at_most, run_gainer, run_python

from gainer_cli.config.workspace import Workspace

HIDDEN_SHARE = 0.2


def read(path):
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def write(path, header, rows):
    with path.open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows([header, *rows])
    return path


def main(data: Path, scratch: Path):
    rng, nodes = np.random.default_rng(0), read(data / "oewn_nodes.csv.gz")
    nodes = [nodes[i] for i in rng.permutation(len(nodes))]
    number, hidden = {node["id"]: i for i, node in enumerate(nodes)}, int(HIDDEN_SHARE * len(nodes))
    rows = [(i, node["text"], node["label"] * (i >= hidden)) for i, node in enumerate(nodes)]
    links = sorted(
        (number[e["source"]], number[e["target"]]) for e in read(data / "oewn_edges.csv.gz")
    )
    table = write(scratch / "nodes.csv", ["id", "text", "label"], rows)
    edges = write(scratch / "edges.csv", ["source", "target"], links)

    columns = ("--id", "id", "--text", "text", "--label", "label", "--edges", edges)
    folders = ("-o", scratch / "model", "--outputs", scratch / "outputs")
    result, seconds, memory = run_gainer("fit", table, *columns, *folders)
    at_most("fit --edges on WordNet, on two cores", seconds, 120, "s")
    at_most("  its memory", memory, 4, "GB")
    alone = round(100 * result["graph"]["features_alone"]["accuracy"], 1)
    assessed = 100 * result["validation"]["accuracy"]
    at_least("  its assessment, against that of the features alone", assessed, alone, "%")

    asked = write(scratch / "asked.csv", ["id"], [[i] for i in range(hidden)])
    run_python(["-m", "gainer_cli", "predict", scratch / "model", asked, "-o", scratch / "p.csv"])
    with (scratch / "p.csv").open(encoding="utf-8", newline="") as file:
        predicted = [row["predicted"] for row in csv.DictReader(file)]
    truth = np.array([node["label"] for node in nodes])
    floor = round(100 * np.mean(from_text_alone(nodes, truth, hidden) == truth[:hidden]), 1)
    accuracy = 100 * np.mean(np.array(predicted) == truth[:hidden])
    at_least("Its accuracy on the hidden nodes, against an SVM on the texts", accuracy, floor, "%")


def from_text_alone(nodes, truth, hidden):
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.svm import LinearSVC

    x = TfidfVectorizer().fit_transform(node["text"] for node in nodes)
    return LinearSVC(C=0.5, tol=1e-2).fit(x[hidden:], truth[hidden:]).predict(x[:hidden])


if __name__ == "__main__":
    data = Workspace().data_dir / "wordnet"
    if not (data / "oewn_nodes.csv.gz").exists():
        print(f"Skipped: {data / 'oewn_nodes.csv.gz'} is missing.")
    else:
        with tempfile.TemporaryDirectory() as folder:
            main(data, Path(folder))
