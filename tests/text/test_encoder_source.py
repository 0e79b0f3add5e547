"""Against a stand-in for the hub, served by the test."""

import hashlib
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest

from gainer_cli.config.schema import EncoderConfig
from gainer_cli.errors import MissingDataError
from gainer_cli.text.encoder import Encoder, pinned

COMMIT = "c" * 40


@pytest.fixture
def hub(tiny_encoder, tmp_path, monkeypatch):
    """Serves the tiny encoder under each of `names`, and hangs up on everyone while `down`."""
    from huggingface_hub import constants

    state = SimpleNamespace(names=[], down=False, requests=0)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            state.requests += 1
            if state.down:
                return None
            name, _, rest = self.path[1:].partition("/resolve/")
            file = tiny_encoder / rest.partition("/")[2]
            found = name in state.names and file.is_file()
            content = file.read_bytes() if found else b""
            self.send_response(200 if found else 404)
            if name in state.names or name.startswith("api/"):
                self.send_header("X-Repo-Commit", COMMIT)
            if not found:
                known = name in state.names or name.startswith("api/")
                self.send_header("X-Error-Code", "EntryNotFound" if known else "RepoNotFound")
            self.send_header("ETag", hashlib.sha256(content).hexdigest())
            self.send_header("Content-Length", str(len(content)))
            self.end_headers()
            return content

        def do_GET(self):
            self.wfile.write(self.do_HEAD() or b"")

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr("huggingface_hub.hf_api.api.endpoint", address)
        # transformers keeps a client, which would go on asking the address that it was made with.
        monkeypatch.setattr("transformers.utils.hub._hf_api", None, raising=False)
        yield state
        server.shutdown()


def encode(name):
    return Encoder(pinned(EncoderConfig(name, precision="float32"))).encode(["late parcel"])


@pytest.mark.parametrize(
    ("typed", "full"),
    [
        ("all-tiny", "sentence-transformers/all-tiny"),
        ("distilbert-base-uncased", "distilbert-base-uncased"),
        ("owner/tiny", "owner/tiny"),
    ],
)
def test_a_name_is_found_with_or_without_an_owner(hub, typed, full):
    hub.names = [full]
    found = pinned(EncoderConfig(typed))
    assert (found.name, found.revision) == (full, COMMIT)


def test_a_cached_encoder_makes_no_request(hub, tiny_encoder):
    hub.names = ["owner/tiny"]
    np.testing.assert_array_equal(encode("owner/tiny"), expected := encode(str(tiny_encoder)))
    hub.down, hub.requests = True, 0
    np.testing.assert_array_equal(encode("owner/tiny"), expected)
    assert hub.requests == 0


@pytest.mark.parametrize("down", [False, True])
def test_an_encoder_that_cannot_be_fetched_names_the_offline_way_without_retries(hub, down):
    hub.down = down
    with pytest.raises(MissingDataError, match=r"'nobody/nothing'.*encoder=none"):
        encode("nobody/nothing")
    assert hub.requests <= 2


def test_a_download_that_was_cut_short_is_finished(hub, tmp_path):
    hub.names = ["owner/tiny"]
    expected = encode("owner/tiny")
    (tokenizer,) = (tmp_path / "cache").glob("*/snapshots/*/tokenizer.json")
    tokenizer.unlink()
    np.testing.assert_array_equal(encode("owner/tiny"), expected)
