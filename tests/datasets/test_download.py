import hashlib
import threading
from dataclasses import replace
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from gainer_cli.config.schema import SourceFile
from gainer_cli.datasets.download import fingerprint, locate
from gainer_cli.errors import InputError, MissingDataError

CONTENT = b"label\ttext\n" * 500
FILE = SourceFile(
    "https://raw.githubusercontent.com/owner/repo/0123abc/data/a.txt",
    hashlib.sha256(CONTENT).hexdigest(),
)


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests.append(self.path)
        fault = self.server.fault
        fault = fault.pop(0) if isinstance(fault, list) else fault
        self.send_response({"absent": 404, "busy": 503}.get(fault, 200))
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write({"cut": CONTENT[:99], "changed": CONTENT.upper()}.get(fault, CONTENT))

    def log_message(self, *arguments):
        pass


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.fault = [], None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


@pytest.fixture
def served(workspace, server):
    return replace(workspace, mirror=f"{server.url}/")


def test_a_file_is_downloaded_once(served, server):
    assert fingerprint(FILE, served) == FILE.sha256 and not server.requests
    path = locate(FILE, served)
    assert path == locate(FILE, served) == served.data_dir / "downloads/owner/repo/data/a.txt"
    assert path.read_bytes() == CONTENT
    assert server.requests == ["/owner/repo/data/a.txt"]


def test_without_a_mirror_the_address_itself_is_used(workspace, server):
    assert locate(replace(FILE, url=f"{server.url}/a.txt"), workspace).read_bytes() == CONTENT


def test_a_passing_fault_is_retried_and_a_missing_file_is_not(served, server):
    server.fault = ["absent", "busy", "cut", None]
    with pytest.raises(MissingDataError):
        locate(FILE, served)
    assert len(server.requests) == 1
    assert locate(FILE, served).read_bytes() == CONTENT and len(server.requests) == 4


def test_a_damaged_copy_is_downloaded_again(served):
    locate(FILE, served).write_bytes(b"damaged")
    assert locate(FILE, served).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("fault", "message"),
    [("absent", "Could not download"), ("cut", "Could not download"), ("changed", "checksum")],
)
def test_a_failed_download_leaves_nothing_and_can_be_repeated(served, server, fault, message):
    server.fault = fault
    with pytest.raises(InputError, match=message):
        locate(FILE, served)
    assert not [path for path in served.data_dir.rglob("*") if path.is_file()]
    server.fault = None
    assert locate(FILE, served).read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("fault", "message"),
    [("refused", "Could not download"), ("cut", "Could not download"), ("changed", "checksum")],
)
def test_the_command_gives_one_message_and_status_2(command, server, monkeypatch, fault, message):
    monkeypatch.setenv("GAINER_MIRROR", server.url)
    server.fault = fault
    if fault == "refused":
        server.shutdown()
        server.server_close()
    result = command("preprocess", "dataset=snippets")
    assert (result.status, result.out, result.err.count("Error: ")) == (2, "", 1)
    assert message in result.err


@pytest.mark.parametrize("prefix", ["", "file://"])
def test_a_folder_serves_as_a_mirror_and_is_checked(workspace, tmp_path, prefix):
    mirrored = replace(workspace, mirror=f"{prefix}{tmp_path}")
    with pytest.raises(MissingDataError, match="not in the mirror"):
        locate(FILE, mirrored)
    path = tmp_path / "owner/repo/data/a.txt"
    path.parent.mkdir(parents=True)
    path.write_bytes(CONTENT)
    assert locate(FILE, mirrored) == path
    path.write_bytes(CONTENT[:-1])
    with pytest.raises(InputError, match="wrong checksum"):
        locate(FILE, mirrored)


def test_a_mirror_of_an_unknown_kind_is_not_taken_for_a_wrong_checksum(workspace):
    with pytest.raises(InputError, match="Use an http"):
        locate(FILE, replace(workspace, mirror="htp://127.0.0.1"))


def test_an_absent_file_says_where_to_get_it_unless_optional(workspace):
    with pytest.raises(MissingDataError, match=r"own/a.txt is missing. Ask the authors."):
        locate(SourceFile(path="own/a.txt"), workspace, "Ask the authors.")
    assert fingerprint(SourceFile(path="own/a.txt", optional=True), workspace) is None
