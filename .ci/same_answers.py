"""Checks that the model `tickets`, served or exported, gives the answers in predicted.csv."""

import csv
import json
import re
import subprocess
import sys
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from urllib.request import ProxyHandler, Request, build_opener


def served(texts, gainer):
    command = [gainer, "serve", "tickets", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            said = ""
            while not (address := re.search(r"http://127\.0\.0\.1:\d+", said)):
                line = server.stderr.readline()
                assert line, f"The server stopped: {said}"
                said += line
            body = json.dumps({"texts": texts}).encode()
            request = Request(f"{address[0]}/predict", body, {"Content-Type": "application/json"})
            with build_opener(ProxyHandler({})).open(request, timeout=120) as response:
                return json.load(response)["predictions"]
        finally:
            server.terminate()


def exported(texts):
    assert not any(map(find_spec, ["torch", "gainer_cli"]))
    return import_module("tickets").load().answer(texts)


with Path("predicted.csv").open(encoding="utf-8", newline="") as file:
    rows = list(csv.DictReader(file))
way = {"served": served, "exported": exported}[sys.argv[1]]
answers = way([row["text"] for row in rows], *sys.argv[2:])
assert len(rows) == 120
assert [(answer["predicted"], answer["confidence"]) for answer in answers] == [
    (row["predicted"], float(row["confidence"])) for row in rows
]
