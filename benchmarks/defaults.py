"""The default settings under conditions that are easy to get wrong.

python benchmarks/defaults.py [traffic] [picks] [small_classes] [bodies] [sparse_keys]
"""

import json
import re
import subprocess
import sys
import time
from http.client import HTTPConnection
from pathlib import Path
from unittest.mock import patch

import numpy as np
from harness import at_least, at_most, run_gainer, run_python
from own_files import HOME, parts_of

from gainer_cli import GainerClassifier
from gainer_cli.fitting import auditing
from gainer_cli.limits import MAX_REQUEST_BYTES

OUTPUTS, REJECT, SEEDS = HOME / "defaults", 0.05, 3


def arrays_of(name):
    return [
        (np.array(rows.texts, object), np.array(rows.labels, object)) for rows in parts_of(name)
    ]


def traffic():
    """A third of CLINC150's intents are the classes, and the others are off-topic."""
    ((texts, labels), (test, truth)), rng = arrays_of("clinc150"), np.random.default_rng(0)
    classes, order = rng.permutation(np.unique(labels))[:50], rng.permutation(len(texts))
    labelled = order[np.isin(labels[order], classes)][:1500]
    live, genuine = np.setdiff1d(order, labelled)[::4], np.isin(truth, classes)
    for settings in ({}, {"encoder": "none"}, {"preset": "fast"}):
        caught = []
        for more in (live[:0], live):
            y = [*labels[labelled], *[None] * len(more)]
            model = GainerClassifier(outputs=OUTPUTS, **settings)
            given = model.fit(texts[np.append(labelled, more)], y).predict(test, reject=REJECT)
            withheld = np.array([each is None for each in given])
            caught.append((100 * withheld[~genuine].mean(), 100 * withheld[genuine].mean()))
        (alone, lost_alone), (mixed, lost) = caught
        name = f"{settings}: off-topic caught, {lost:.1f}% lost"
        at_least(f"{name} (without traffic {alone:.1f}, {lost_alone:.1f})", mixed, alone - 10, "%")


def picks():
    """Six rounds of 40 on Snippets. `fit` is judged by the rows that are still unlabelled."""
    (texts, truth), found = arrays_of("snippets")[0], {"marked": [], "unmarked": []}
    for seed in range(SEEDS):
        rows = np.random.default_rng(seed).permutation(len(texts))
        pool, new, y = rows[:3000], rows[3000:4000], np.full(3000, None)
        model = GainerClassifier(outputs=OUTPUTS, seed=seed)
        for _ in range(6):
            chosen = model.suggest(texts[pool], y, n=40).index
            y[chosen] = truth[pool[chosen]]
        for kind, marks in (("marked", None), ("unmarked", [None] * len(pool))):
            probabilities = model.fit(texts[pool], y, picked=marks).predict_proba(texts[new])
            right = np.mean(model.classes_[probabilities.argmax(1)] == truth[new])
            found[kind].append((model.validation_["accuracy"], right, probabilities.max(1).mean()))
    for kind, runs in found.items():
        reported, right, confidence = 100 * np.mean(runs, axis=0)
        name = (
            f"{kind}: reported {reported:.1f}, true {right:.1f}, confidence {confidence:.1f}; gap"
        )
        at_most(name, abs(reported - right), 5 if kind == "marked" else 100, "points")


def small_classes():
    """How often `audit` would accuse the rows of a class of k, beside 20 classes of 40 rows."""
    (texts, labels), rng = arrays_of("banking77")[0], np.random.default_rng(0)
    sizes, accused = [40] * 20 + [2, 3, 4, 5, 6, 8, 10] * 4, []
    for encoder in ("minilm", "none") * SEEDS:
        size_of = dict(zip(rng.permutation(np.unique(labels)), sizes, strict=False))
        rows = np.concatenate(
            [rng.permutation(np.flatnonzero(labels == c))[:k] for c, k in size_of.items()]
        )
        with patch.multiple(auditing, FEWEST_ROWS_WITH_ENCODER=0, FEWEST_ROWS_WITHOUT=0):
            model = GainerClassifier(encoder=encoder, outputs=OUTPUTS)
            listed = model.audit(texts[rows], labels[rows])["label"]
        accused += [(encoder, size_of[label]) for label in listed]
    for encoder in ("minilm", "none"):
        shares = (
            f"{k}: {100 * accused.count((encoder, k)) / (SEEDS * k * sizes.count(k)):.0f}%"
            for k in sorted(set(sizes))
        )
        print(f"Rows accused by size of class, encoder={encoder}: {', '.join(shares)}")


def small_model():
    """In a process of its own, since a child's peak memory starts at its parent's."""
    (file := HOME / "small.csv").write_text("text,label\nred hat,hat\nfast car,car\n")
    run_gainer(
        "fit", file, "--text", "text", "--label", "label", "-o", HOME / "small", "encoder=none"
    )
    return HOME / "small"


def bodies():
    def filled(start, item, end):
        return start + item * ((MAX_REQUEST_BYTES - 100) // len(item)) + end

    malformed = [
        filled(b'{"texts":["a"],"features":{"n":[', b"[],", b"[]]}}"),
        filled(b'{"texts":[', b'"",', b'""]}'),
        filled(b"{", b'"a":0,', b'"a":0}'),
        filled(b"", b"[", b""),
        filled(b'{"top_k":', b"9", b"}"),
        filled(b'{"texts":["' + b"," * 20_000, b'\\"', b""),
    ]
    typed = [sys.executable, "-m", "gainer_cli", "serve", small_model(), "--port", "0"]
    with subprocess.Popen(typed, stderr=subprocess.PIPE, text=True) as server:
        port, status = (
            re.search(r":(\d+)\.", server.stderr.readline())[1],
            f"/proc/{server.pid}/status",
        )

        def peak():
            return int(re.search(r"VmHWM:\s+(\d+)", Path(status).read_text())[1]) / 1e3

        before, seconds = peak(), []
        for body in malformed:
            started, client = time.perf_counter(), HTTPConnection("127.0.0.1", int(port))
            client.request("POST", "/predict", body)
            assert client.getresponse().status in (413, 422)
            seconds.append(time.perf_counter() - started)
        at_most("The slowest answer to a malformed body of 10 MB", max(seconds), 1, "s")
        at_most("The server's growth", peak() - before, 100, "MB")
        server.terminate()


def sparse_keys():
    lines = (json.dumps({"text": "a red hat and a fast car", f"key{n}": n}) for n in range(9990))
    (file := HOME / "sparse.jsonl").write_text("\n".join(lines))
    typed = ["-m", "gainer_cli", "predict", small_model(), file, "--force", "-o"]
    for suffix in ("jsonl", "csv"):
        _, seconds, memory = run_python([*typed, HOME / f"sparse-out.{suffix}"])
        at_most(f"9,990 sparse keys to {suffix}, in {seconds:.0f} s", memory, 0.5, "GB")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (sparse_keys, bodies, traffic, picks, small_classes)}
    for name in sys.argv[1:] or parts:
        parts[name]()
