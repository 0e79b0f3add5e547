"""Time and memory on generated inputs. Name some of `CHECKS` to run only those."""

import sys
import tempfile
from functools import partial
from pathlib import Path

import generated
import numpy as np
from harness import at_least, at_most, best_seconds, report, run_gainer, run_python

COLUMNS = ("--text", "text", "--label", "label")
STAGES = ("preprocess", "build-graph", "compute-radius", "train", "eval")
READ = """
import pathlib, sys
from gainer_cli.tables.specs import TableFormat
from gainer_cli.tables.reading import read_columns
read_columns(pathlib.Path(sys.argv[1]), ["text", "label"], TableFormat())
"""


def radius(scratch):
    import torch

    from gainer_cli.graphs.adjacency import from_edges
    from gainer_cli.radius.distances import COLUMN_BLOCK, measure
    from gainer_cli.sparse.backend import Backend
    from gainer_cli.sparse.graph import Graph

    hops, (edges, x, _) = 20, generated.planted_graph(100_000, 2_400_000, 100, 10)
    graph = Graph(from_edges(edges, len(x)), Backend())
    walk = graph.looped.to_scipy() / graph.degree.numpy()[:, None]
    walk = walk.tocsr()

    def products(width):
        for block in torch.from_numpy(x).split(width, dim=1):
            h = block.contiguous()
            for _ in range(hops):
                graph.preferring_dgl.looped @ h

    def in_scipy():
        h, limit = x, np.average(x, axis=0, weights=graph.degree)
        for _ in range(hops):
            h = walk @ h
            np.linalg.norm(h - limit, axis=1)

    ours = best_seconds(lambda: measure(graph, x, "stationary", hops))
    bare = min(best_seconds(partial(products, width)) for width in (COLUMN_BLOCK, x.shape[1]))
    at_most("Radius distances over their bare products", ours / bare, 1.5, "times")
    report("Radius distances against scipy", ours, best_seconds(in_scipy, 1), 3)


def attention(scratch):
    generated.write_texts(scratch / "texts.csv", 200_000, 41)
    settings = ("model=induct-gat", "split.validation=0.01", "split.test=0.01", "train.epochs=3")
    arguments = ("--file", scratch / "texts.csv", *COLUMNS, "--outputs", scratch)
    _, seconds, memory = run_gainer("train", *settings, *arguments)
    at_most(
        f"InducT-GAT on 200,000 texts in 41 classes, 3 epochs, {seconds:.0f} s", memory, 6, "GB"
    )


def products(scratch):
    """A graph of the size of ogbn-products, through the stages as a data set in .npz layout."""
    # In a process of its own, since a child's peak memory starts from its parent's.
    run_python([generated.__file__, scratch / "graph.npz"])
    (scratch / "dataset").mkdir()
    (scratch / "dataset" / "products.yaml").write_text(
        "{name: products, task: tag, about: generated, reader: 'heterophilous:read_heterophilous',"
        " settings: {split: standard}, files: {file: {path: graph.npz}}}"
    )
    folders = [f"--{option}={scratch}" for option in ("outputs", "data-dir", "config-dir")]
    settings = ("dataset=products", "train.batch_size=4096", "train.epochs=5", *folders)
    for stage in ("build-graph", "compute-radius", "train model=sgr", "train model=gainer-plus"):
        result, seconds, memory = run_gainer(*stage.split(), "max_radius=10", *settings)
        at_most(f"{stage} on 2.5M nodes and 60M edges, {seconds:.0f} s", memory, 4, "GB")
        if "validation" in result:
            accuracy = 100 * result["validation"]["accuracy"]
            at_least("  its validation accuracy, against ten times chance", accuracy, 21, "%")


def corpus(scratch):
    generated.write_corpus(scratch / "corpus.txt", 100_000_000)
    (scratch / "corpus").mkdir()
    (scratch / "corpus" / "big.yaml").write_text(
        "{name: big, min_count: 10, file: {path: corpus.txt}}"
    )
    words = generated.spellings(250_000)
    (scratch / "vectors.txt").write_text(
        "".join(f"{w} {i % 7} {i % 11}\n" for i, w in enumerate(words))
    )
    folders = [f"--{option}={scratch}" for option in ("outputs", "data-dir", "config-dir")]
    vectors = ("--vectors", scratch / "vectors.txt")
    _, seconds, memory = run_gainer("build-graph", "corpus=big", *vectors, *folders)
    at_most(f"The word graph of 100M tokens, {seconds:.0f} s", memory, 6, "GB")


def million(scratch):
    """Each command in a fresh process, on a million texts and on a tenth of them."""
    files = [scratch / "tenth.csv", scratch / "all.csv"]
    for file, rows in zip(files, (100_000, 1_000_000), strict=True):
        generated.write_texts(file, rows, 6)
    options = ("encoder=none", *COLUMNS, "--outputs", scratch, "-o", scratch / "model")
    (_, tenth, _), (_, seconds, memory) = (run_gainer("fit", file, *options) for file in files)
    at_most("fit encoder=none on 1M texts", memory, 4, "GB")
    at_most(f"  its {seconds:.0f} s over {tenth:.0f} s on a tenth", seconds / tenth, 10, "times")

    run_gainer("fit", files[0], "preset=fast", *options)
    predict = ("-m", "gainer_cli", "predict", scratch / "model", "-o", scratch / "predicted.csv")
    (_, _, tenth), (_, seconds, whole) = (run_python([*predict, file]) for file in files)
    reading = run_python(["-c", READ, files[1]])[1]
    name = f"predict preset=fast on 1M texts, {seconds:.1f} s over {reading:.1f} s to read them"
    at_most(name, seconds / reading, 3, "times")
    at_most("  its memory over that on a tenth", whole / tenth, 1.1, "times")


def discovery(scratch):
    """The vectors are those of latent semantic analysis, so the whole command is timed."""
    generated.write_texts(scratch / "texts.csv", 100_000, 20)
    options = ("--text", "text", "encoder=none", "--outputs", scratch, "-o", scratch / "found.csv")
    _, seconds, memory = run_gainer("discover", scratch / "texts.csv", *options)
    at_most("discover on 100,000 texts", seconds, 120, "s")
    at_most("  its memory", memory, 2, "GB")


def growth(scratch):
    """Each stage's own time, which leaves out starting Python, and its process's memory."""
    costs = []
    for rows in (10_000, 100_000):
        generated.write_texts(scratch / "texts.csv", rows, 6)
        arguments = ("model=sgr", "train.epochs=20", "--file", scratch / "texts.csv", *COLUMNS)
        runs = [run_gainer(stage, *arguments, "--outputs", scratch) for stage in STAGES]
        costs.append([(result["seconds"], memory) for result, _, memory in runs])
    for stage, small, large in zip(STAGES, *costs, strict=True):
        for unit, a, b in zip(("s", "GB"), small, large, strict=True):
            at_most(
                f"{stage} at ten times the texts, {a:.2f} to {b:.2f} {unit}", b / a, 12, "times"
            )


CHECKS = (radius, attention, growth, products, corpus, million, discovery)

if __name__ == "__main__":
    for check in CHECKS:
        if check.__name__ in sys.argv[1:] or not sys.argv[1:]:
            with tempfile.TemporaryDirectory() as folder:
                check(Path(folder))
