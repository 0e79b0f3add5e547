"""A saved gainer-plus on BANKING77, beside the release that wrote format version 1.

python benchmarks/saved_model.py [speed] [serve] [wheel] [accuracy]
"""

import io
import json
import re
import subprocess
import sys
import tarfile
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles

import psutil
from harness import at_least, at_most, report, run_python

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.download import locate

RELEASE = "7402ca7"
CHECKOUT = Path(__file__).parents[1]
SCRATCH = tempfile.TemporaryDirectory()
HOME = Path(SCRATCH.name)
TEXT_SETS = "banking77 clinc150 trec nice45 nice2 r8 sst2 mr snippets tagmynews twitter"
CLIENTS, SECONDS = 32, 60

COMMAND = "from gainer_cli.cli.main import main; main()"
ONCE_LOADED = """
import csv, time
from gainer_cli import GainerClassifier
texts = [row["text"] for row in csv.DictReader(open(sys.argv[2], encoding="utf-8"))]
model, times = GainerClassifier.load(sys.argv[1]), []
model.predict(texts[:100])
for _ in range(3):
    started = time.perf_counter()
    model.predict(texts)
    times.append(time.perf_counter() - started)
print(min(times))
"""


@cache
def release():
    archive = subprocess.check_output(["git", "-C", CHECKOUT, "archive", RELEASE])
    with tarfile.open(fileobj=io.BytesIO(archive)) as files:
        files.extractall(HOME / "release", filter="data")
    return HOME / "release"


def run(tree, *arguments, code=COMMAND):
    return run_python(["-c", f"import sys; sys.path.insert(0, {str(tree)!r})\n{code}", *arguments])


@cache
def training_file():
    return locate(compose(["dataset=banking77"]).dataset.files["train"], Workspace())


@cache
def fitted(tree, encoder):
    """The model's folder, and the seconds that `fit` took from an empty cache."""
    home = Path(tempfile.mkdtemp(dir=HOME))
    columns, folders = ["--text", "text", "--label", "category"], ["--outputs", home / "outputs"]
    typed = ["fit", training_file(), *columns, *folders, "-o", home / "model", f"encoder={encoder}"]
    return home / "model", run(tree, *typed)[1]


def megabytes(folder):
    return sum(file.lstat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def speed():
    trees = (CHECKOUT, release())
    for tree in trees:  # or the first would pay for the download and for reading the libraries
        run(tree, "train", "model=gainer-plus", "encoder=minilm", "--outputs", HOME / "warm")
    report("fit, from an empty cache", *(fitted(tree, "minilm")[1] for tree in trees), 1)
    report("Model folder", *(megabytes(fitted(tree, "minilm")[0]) for tree in trees), 2, "MB")

    (one := HOME / "one.txt").write_text("My card never arrived\n")
    starts = [[run(t, "predict", fitted(t, "minilm")[0], one) for _ in range(3)] for t in trees]
    report("One text from a cold start", *(median(s for _, s, _ in each) for each in starts), 6)
    at_most("Its memory", 1000 * max(memory for *_, memory in starts[0]), 300, "MB")

    for encoder, target in (("minilm", 2), ("none", 3)):
        models = {tree: fitted(tree, encoder)[0] for tree in trees}
        whole = [run(tree, "predict", m, training_file())[1] for tree, m in models.items()]
        report(f"predict, 10,003 texts, encoder={encoder}", *whole, target)
        loaded = [run(t, m, training_file(), code=ONCE_LOADED)[0] for t, m in models.items()]
        report("The same in Python, once loaded", *map(float, loaded), target)


def serve():
    typed = [
        sys.executable,
        "-m",
        "gainer_cli",
        "serve",
        fitted(CHECKOUT, "minilm")[0],
        "--port",
        "0",
    ]
    texts = [line for line in training_file().read_text("utf-8").splitlines() if line][1:]
    with subprocess.Popen(typed, stderr=subprocess.PIPE, text=True) as server:
        port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])
        end = time.perf_counter() + SECONDS

        def client(number):
            connection, replies = HTTPConnection("127.0.0.1", port, timeout=30), []
            while (started := time.perf_counter()) < end:
                text = texts[(number + CLIENTS * len(replies)) % len(texts)].rpartition(",")[0]
                connection.request("POST", "/predict", json.dumps({"texts": [text]}))
                answered = "predictions" in json.load(connection.getresponse())
                replies.append((time.perf_counter() - started, answered))
            return replies

        try:
            with ThreadPoolExecutor(CLIENTS) as pool:
                clients, memory = pool.map(client, range(CLIENTS)), []
                for _ in range(6):
                    time.sleep(SECONDS / 6)
                    memory.append(psutil.Process(server.pid).memory_info().rss / 1e6)
                times, answered = zip(*(reply for each in clients for reply in each), strict=True)
        finally:
            server.terminate()
    at_most(f"serve: failed of {len(times):,} requests", answered.count(False), 0)
    at_most(f"Its memory at the end, over {memory[0]:.0f} MB", memory[-1] / memory[0], 1.05)
    middle, slowest = (1000 * quantiles(times, n=100)[place] for place in (49, 98))
    print(f"Median {middle:.0f} ms, 99th percentile {slowest:.0f} ms")


def wheel():
    out = run(CHECKOUT, "export", fitted(CHECKOUT, "minilm")[0], "-o", HOME / "dist", "--json")[0]
    subprocess.run([sys.executable, "-m", "venv", HOME / "empty"], check=True)
    subprocess.run([HOME / "empty/bin/pip", "install", "-q", json.loads(out)["path"]], check=True)
    at_most("Environment of the exported wheel", megabytes(HOME / "empty" / "lib"), 400, "MB")


def accuracy():
    """Keeps its artifacts under outputs/, since encoding takes most of its time."""
    for name in TEXT_SETS.split():
        typed = ["eval", "model=gainer-plus", "split=standard", f"dataset={name}", "--json"]
        ours, theirs = (
            100 * json.loads(run(tree, *typed, "--outputs", outputs)[0])["test"]["accuracy"]
            for tree, outputs in (
                (CHECKOUT, Workspace().outputs),
                (release(), Workspace().outputs / "release"),
            )
        )
        at_least(f"Accuracy on {name}, {ours:.2f} less {theirs:.2f}", ours - theirs, -0.3, "points")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, serve, wheel, accuracy)}
    with SCRATCH:
        for name in sys.argv[1:] or parts:
            parts[name]()
