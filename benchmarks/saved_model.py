"""A saved gainer-plus on BANKING77: its speed, its server and its wheel.

python benchmarks/saved_model.py [speed] [serve] [batches] [wheel]
"""

import json
import re
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from http.client import HTTPConnection
from pathlib import Path
from random import Random
from statistics import median, quantiles

import psutil
from harness import at_most, run_gainer, run_python

from gainer_cli.config.compose import compose
from gainer_cli.config.workspace import Workspace
from gainer_cli.datasets.download import locate

SCRATCH = tempfile.TemporaryDirectory()
HOME = Path(SCRATCH.name)
CLIENTS, SECONDS = 32, 60


@cache
def training_file():
    return locate(compose(["dataset=banking77"]).dataset.files["train"], Workspace())


@cache
def fitted(encoder):
    """The model's folder, and the seconds that `fit` took from an empty cache."""
    home = Path(tempfile.mkdtemp(dir=HOME))
    columns, folders = ["--text", "text", "--label", "category"], ["--outputs", home / "outputs"]
    typed = ["fit", training_file(), *columns, *folders, "-o", home / "model", f"encoder={encoder}"]
    return home / "model", run_gainer(*typed)[1]


def megabytes(folder):
    return sum(file.lstat().st_size for file in folder.rglob("*") if file.is_file()) / 1e6


def speed():
    model, seconds = fitted("minilm")
    print(
        f"fit from an empty cache: {seconds:.0f} s. The model's folder: {megabytes(model):.0f} MB"
    )
    (one := HOME / "one.txt").write_text("My card never arrived\n")
    starts = [run_python(["-m", "gainer_cli", "predict", model, one])[1:] for _ in range(3)]
    name = f"One text from a cold start, in {median(each[0] for each in starts):.1f} s"
    at_most(name, 1000 * max(memory for _, memory in starts), 300, "MB")
    for encoder in ("minilm", "none"):
        seconds = run_python(["-m", "gainer_cli", "predict", fitted(encoder)[0], training_file()])[
            1
        ]
        print(f"predict on 10,003 texts, encoder={encoder}: {seconds:.1f} s")


def serve():
    typed = [sys.executable, "-m", "gainer_cli", "serve", fitted("minilm")[0], "--port", "0"]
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


def batches():
    """One client sends single texts, alone and then beside another that sends large batches."""
    texts = [line.rpartition(",")[0] for line in training_file().read_text("utf-8").splitlines()]
    texts, model = [text for text in texts[1::3] if text], small_default_model()
    typed = [sys.executable, "-m", "gainer_cli", "serve", model, "--port", "0"]
    with subprocess.Popen(typed, stderr=subprocess.PIPE, text=True) as server:
        port = int(re.search(r"127\.0\.0\.1:(\d+)", server.stderr.readline())[1])

        def waits(size, seconds=10):
            connection, found = HTTPConnection("127.0.0.1", port, timeout=120), []
            end, rng = time.perf_counter() + seconds, Random(size)
            while (started := time.perf_counter()) < end:
                connection.request(
                    "POST", "/predict", json.dumps({"texts": rng.sample(texts, size)})
                )
                assert len(json.load(connection.getresponse())["predictions"]) == size
                found.append(time.perf_counter() - started)
            return 1000 * median(found)

        try:
            alone = waits(1)
            with ThreadPoolExecutor(2) as pool:
                batch, loaded = pool.map(waits, (500, 1))
        finally:
            server.terminate()
    name = f"A single text waits {loaded:.0f} ms beside batches of {batch / 1000:.1f} s"
    at_most(f"{name}, over {alone:.0f} ms alone", loaded / alone, 2)


def small_default_model():
    """With so few labels there is no cascade, so every text is encoded."""
    examples = Path(__file__).parents[1] / "gainer_cli" / "datasets" / "examples"
    typed = ["--text", "text", "--label", "label", "-o", HOME / "small", "split=all"]
    run_gainer("fit", examples / "traffic.csv", *typed, "--outputs", HOME / "outputs")
    return HOME / "small"


def wheel():
    out = run_gainer("export", fitted("minilm")[0], "-o", HOME / "dist")[0]
    subprocess.run([sys.executable, "-m", "venv", HOME / "empty"], check=True)
    subprocess.run([HOME / "empty/bin/pip", "install", "-q", out["path"]], check=True)
    at_most("Environment of the exported wheel", megabytes(HOME / "empty" / "lib"), 400, "MB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (speed, serve, batches, wheel)}
    with SCRATCH:
        for name in sys.argv[1:] or parts:
            parts[name]()
