"""Through a real socket on this machine."""

import csv
import json
import re
import signal
import socket
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from pathlib import Path

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from gainer_cli.limits import MAX_REQUEST_BYTES, MAX_REQUEST_TEXTS

TEXTS = ["I forgot my password", "charged twice 😡", "where is my parcel", ""]


@contextmanager
def serving(model, program=("-m", "gainer_cli"), options=()):
    typed = [sys.executable, *program, "serve", model, "--port", "0", *options]
    with subprocess.Popen(typed, stderr=subprocess.PIPE, text=True) as process:
        try:
            process.port = int(re.search(r"127\.0\.0\.1:(\d+)", process.stderr.readline())[1])
            yield process
        finally:
            process.kill()


@pytest.fixture(scope="module")
def server(plus_model):
    with serving(plus_model) as process:
        yield process


def ask(server, path, body=None, **options):
    with closing(HTTPConnection("127.0.0.1", server.port, timeout=60)) as connection:
        content = json.dumps(body) if isinstance(body, dict) else body
        connection.request("GET" if body is None else "POST", path, content, **options)
        response = connection.getresponse()
        return response.status, response.read() if path == "/metrics" else json.load(response)


def test_it_listens_on_this_machine_only(server):
    assert ask(server, "/health") == (200, {"status": "ok"})
    listening = [c for c in psutil.Process(server.pid).net_connections() if c.status == "LISTEN"]
    assert [each.laddr.ip for each in listening] == ["127.0.0.1"]


def test_it_gives_the_answers_of_predict_to_many_at_once(server, plus_model, predict):
    rows = predict(plus_model, "--top-k", 2, "--threshold", 0.4, stdin="\n".join(TEXTS) + "\n").rows
    expected = [
        {
            k: float(v) if v and k.startswith("conf") else v or None
            for k, v in row.items()
            if k != "text"
        }
        for row in rows
    ]
    model = {"model": ask(server, "/model")[1]["id"]}
    body = {"texts": TEXTS, "top_k": 2, "threshold": 0.4}
    with ThreadPoolExecutor(8) as pool:
        for reply in pool.map(lambda _: ask(server, "/predict", body), range(16)):
            assert reply == (200, {"predictions": [row | model for row in expected], **model})
    assert ask(server, "/predict", {"texts": []}) == (200, {"predictions": [], **model})


def test_model_is_what_inspect_prints_without_its_paths(server, plus_model, tiny_encoder, command):
    (status, shown), own = ask(server, "/model"), command("inspect", plus_model, "--json").out
    assert status == 200 and str(tiny_encoder) in own and "/" not in json.dumps(shown)
    assert shown == json.loads(own) | {
        "path": plus_model.name,
        "encoder": {"name": tiny_encoder.name, "onnx": "int8"},
        "encoders": [{"name": tiny_encoder.name, "layers": [1]}],
        "overrides": [f"encoder='{tiny_encoder.name}'"],
    }


@pytest.mark.parametrize(
    ("body", "status"),
    [
        ({"texts": ["a"], "features": {"n": [[]] * 700_000}}, 422),
        ({"texts": ["a"], "features": dict.fromkeys(map(str, range(300_000)), 1)}, 422),
        (dict.fromkeys(map(str, range(300_000)), 1), 422),
        ({"texts": [{}] * 700_000}, 422),
        ({"texts": [""] * 700_000}, 413),
        ({"texts": [",[{" * 20_000]}, 200),
    ],
    ids=["lists", "columns", "keys", "objects", "texts", "marks in a text"],
)
def test_a_body_of_countless_values_costs_no_memory(server, body, status):
    before = peak_megabytes(server)
    assert ask(server, "/predict", body)[0] == status
    assert peak_megabytes(server) - before < 100


def peak_megabytes(server):
    return (
        int(re.search(r"VmHWM:\s+(\d+)", Path(f"/proc/{server.pid}/status").read_text())[1]) / 1e3
    )


# Each slice takes a tenth of a second and says so, and the server waits a second at its end.
SLOW = """
import time, sys
from gainer_cli.predicting.serving import app, lanes
from gainer_cli.runtime.classifier import Classifier
from gainer_cli.cli.main import main
answer = Classifier.as_dictionaries
def slowly(*arguments):
    print("slice", file=sys.stderr, flush=True)
    time.sleep(0.1)
    return answer(*arguments)
Classifier.as_dictionaries = slowly
app.SECONDS_TO_FINISH, lanes.CHARACTERS_AT_ONCE = 1, 100
main()
"""


@pytest.mark.parametrize("client_stays", [True, False])
def test_a_long_batch_is_dropped_at_shutdown_or_when_its_client_goes(plus_model, client_stays):
    with serving(plus_model, ["-c", SLOW]) as server:
        client = HTTPConnection("127.0.0.1", server.port, timeout=60)
        client.request("POST", "/predict", json.dumps({"texts": ["a text"] * 1000}))
        assert server.stderr.readline() == "slice\n"
        if not client_stays:
            client.close()
        server.send_signal(signal.SIGTERM)
        assert not client_stays or client.getresponse().status == 503
        client.close()
        said = server.stderr.read()
        assert server.wait(30) == 0 and "Traceback" not in said
        assert said.count("slice") < (30 if client_stays else 5)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ("{", "Invalid JSON"),
        ("", "Invalid JSON"),
        (b"\xff", "Invalid JSON"),
        ("[" * 10_000, "Invalid JSON"),
        ({"text": "a"}, "text"),
        ({"texts": "a"}, "texts"),
        ({"texts": ["a", 1]}, "texts.1"),
        ({"texts": [], "top_k": 0}, "top_k"),
        ({"texts": ["a"], "threshold": 2}, "threshold"),
        ('{"texts": ["a"], "threshold": NaN}', "threshold"),
    ],
    ids=lambda value: repr(value)[:20],
)
def test_bad_json_gets_422(server, body, cause):
    status, reply = ask(server, "/predict", body)
    assert status == 422 and cause in reply["detail"]


def test_too_much_gets_413(server):
    assert ask(server, "/predict", {"texts": ["a"] * MAX_REQUEST_TEXTS})[0] == 200
    assert ask(server, "/predict", {"texts": ["a"] * (MAX_REQUEST_TEXTS + 1)})[0] == 413
    assert ask(server, "/predict", {"texts": ["a" * 1_000_001]})[0] == 413
    announced = {"Content-Length": str(MAX_REQUEST_BYTES + 1)}
    assert ask(server, "/predict", b"", headers=announced)[0] == 413
    assert ask(server, "/predict", iter([b" " * MAX_REQUEST_BYTES, b" "]))[0] == 413


def test_sigterm_lets_a_request_finish(plus_model):
    body = json.dumps({"texts": TEXTS}).encode()
    head = f"POST /predict HTTP/1.1\r\nHost: a\r\nContent-Length: {len(body)}\r\n"
    with (
        serving(plus_model) as server,
        socket.create_connection(("127.0.0.1", server.port)) as line,
    ):
        line.sendall(f"{head}Expect: 100-continue\r\n\r\n".encode())
        assert b"100" in line.recv(1000)
        server.send_signal(signal.SIGTERM)
        with pytest.raises(subprocess.TimeoutExpired):
            server.wait(0.5)
        line.sendall(body)
        assert line.makefile("rb").read().count(b'"predicted"') == len(TEXTS)
        assert (server.wait(30), server.stderr.read()) == (0, "")


def test_a_taken_port_and_a_graph_model_are_refused(server, plus_model, command):
    result = command("serve", plus_model, "--port", server.port)
    assert result.status == 2 and "Address already in use" in result.err
    graph = Path(__file__).parent / "format-version-1" / "graph"
    assert "nodes of a graph" in command("serve", graph).err


def test_tags_and_other_columns_are_served(fit):
    rows = [(text, n, ";".join([text] + ["big"] * (n > 20))) for n in range(40) for text in "ab"]
    fit(rows, "--tags ; --features n model=gainer-plus", header="text,n,label")
    with serving("model") as server:
        status, answer = ask(server, "/predict", {"texts": ["a", "b"], "features": {"n": [39, 0]}})
        assert [set(row["predicted"]) for row in answer["predictions"]] == [{"a", "big"}, {"b"}]
        assert status == 200 and ask(server, "/predict", {"texts": ["a"]})[0] in (400, 422)


def test_single_texts_overtake_a_batch_and_are_scored_together(plus_model):
    with serving(plus_model, ["-c", SLOW]) as server, ThreadPoolExecutor(21) as pool:
        batch = pool.submit(ask, server, "/predict", {"texts": ["a text"] * 1000})
        assert server.stderr.readline() == "slice\n"
        singles = list(pool.map(lambda n: ask(server, "/predict", {"texts": [f"{n}"]}), range(20)))
        assert [status for status, _ in singles] == [200] * 20 and not batch.done()
        server.kill()
        assert server.stderr.read().count("slice") < 15


def test_the_loop_of_the_manual(fit, command, tickets, write_csv):
    """Serve, watch, label, fit, compare and replace, while a client keeps asking."""

    def wait_until(holds):
        deadline = time.monotonic() + 60
        while not holds():
            assert time.monotonic() < deadline
            replies.append(ask(server, "/predict", {"texts": ["my parcel"]}))

    def metrics():
        families = text_string_to_metric_families(ask(server, "/metrics")[1].decode())
        return {(s.name, *s.labels.values()): s.value for each in families for s in each.samples}

    live, replies, label = tickets[1::2], [], dict(tickets)
    fit(tickets[::2], "model=gainer-plus --reject 0.05")
    with serving("model", options=["--log", "log.jsonl"]) as server:
        _, first = ask(server, "/predict", {"texts": [text for text, _ in live] + ["zzz qqq"]})
        counts, given = metrics(), [each["predicted"] for each in first["predictions"]]
        assert counts["gainer_predictions_total", "billing"] == given.count("billing")
        assert counts["gainer_withheld_total", "unfamiliar"] == given.count(None) > 0
        assert (
            counts["gainer_requests_total", "200"] == counts["gainer_request_seconds_count",] == 1
        )
        assert Path("log.jsonl").stat().st_mode & 0o077 == 0
        assert json.loads(command("drift", "model", "log.jsonl", "--json").out)["n"] == 46

        picking = ("--text", "text", "--random", "-n", 30, "encoder=none")
        assert command("suggest", "log.jsonl", *picking, "-o", "picked.csv").status == 0
        with Path("picked.csv").open(newline="") as file:
            picked = [(row["text"], label.get(row["text"], "")) for row in csv.DictReader(file)]
        sample = write_csv("sample.csv", "text,label", picked)
        typed = ("--text", "text", "--label", "label", "--traffic", sample, "encoder=none")
        assert command("fit", "data.csv", "log.jsonl", *typed, "-o", "new").status == 0
        checked = write_csv("checked.csv", "text,label", live)
        gate = command("eval", "--model-dir", "new", "--against", "model", "--file", checked)
        assert gate.status == 0 and "The new model is" in gate.out

        Path("model/about.json").write_text("{}")
        wait_until(lambda: ("gainer_reloads_total", "refused") in metrics())
        assert {reply["model"] for _, reply in replies} == {first["model"]}
        assert command("upgrade", "new", "-o", "model").status == 0
        wait_until(lambda: replies[-1][1]["model"] != first["model"])
        assert (
            replies[-1][1]["model"] == json.loads(command("inspect", "model", "--json").out)["id"]
        )
        assert {status for status, _ in replies} == {200}
