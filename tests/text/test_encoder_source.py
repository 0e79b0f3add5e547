"""Against a stand-in for the hub, served by the test."""

import hashlib
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import numpy as np
import pytest
from safetensors.numpy import load_file, save_file

from gainer_cli.config.compose import compose
from gainer_cli.config.schema import EncoderConfig
from gainer_cli.errors import MissingDataError
from gainer_cli.text.encoder import Encoder, pinned

COMMIT = "c" * 40


@pytest.fixture
def hub(tiny_encoder, tmp_path, monkeypatch):
    """Serves the tiny encoder under each of `names`. It hangs up on `down` requests, or on all."""
    from huggingface_hub import constants

    state = SimpleNamespace(names=[], down=False, requests=0)

    class Handler(BaseHTTPRequestHandler):
        def do_HEAD(self):
            state.requests += 1
            if state.down is True or state.requests <= state.down:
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


@pytest.mark.parametrize(
    ("down", "said", "unsaid"),
    [(False, "Check its name", "network"), (True, "cannot be reached", "its name")],
)
def test_a_wrong_name_and_an_unreachable_hub_are_told_apart(hub, down, said, unsaid):
    hub.down = down
    with pytest.raises(MissingDataError, match=rf"'nobody/nothing'.*{said}.*encoder=none") as error:
        encode("nobody/nothing")
    assert unsaid not in str(error.value) and hub.requests <= 3


def test_a_dropped_connection_is_retried(hub):
    hub.names, hub.down = ["owner/tiny"], 2
    assert pinned(EncoderConfig("owner/tiny")).revision == COMMIT


@pytest.mark.parametrize(("dropped", "refused"), [("self.query", True), ("pooler", False)])
def test_a_checkpoint_that_lacks_a_used_weight_is_refused(tiny_encoder, tmp_path, dropped, refused):
    folder = shutil.copytree(tiny_encoder, tmp_path / "encoder")
    weights = load_file(tiny_encoder / "model.safetensors")
    kept = {name: weight for name, weight in weights.items() if dropped not in name}
    assert len(kept) == len(weights) - 2
    save_file(kept, folder / "model.safetensors", {"format": "pt"})
    if refused:
        with pytest.raises(MissingDataError, match=rf"lacks 2 weight\(s\), such as .*{dropped}"):
            encode(str(folder))
    else:
        np.testing.assert_array_equal(encode(str(folder)), encode(str(tiny_encoder)))


def test_transformers_is_told_to_fetch_no_kernel(tiny_encoder, monkeypatch):
    from transformers import BertModel

    asked, original = [], BertModel.from_pretrained
    monkeypatch.setattr(
        BertModel, "from_pretrained", lambda *a, **k: asked.append(k) or original(*a, **k)
    )
    encode(str(tiny_encoder))
    assert {options.get("use_kernels") for options in asked} == {False}


@pytest.mark.parametrize(
    ("settings", "revision"),
    [
        ("encoder=minilm", "1110a24"),
        ("encoder=sentence-transformers/all-mpnet-base-v2", "e8c3b32"),
        ("encoder=owner/other", None),
        ("encoder.name=owner/other", None),
        ("encoder=owner/other encoder.revision=abc", "abc"),
    ],
)
def test_a_pinned_revision_goes_with_its_own_encoder_only(settings, revision):
    found = compose(settings.split()).encoder.revision
    assert (found and found[:7]) == revision


def test_a_download_that_was_cut_short_is_finished(hub, tmp_path):
    hub.names = ["owner/tiny"]
    expected = encode("owner/tiny")
    (tokenizer,) = (tmp_path / "cache").glob("*/snapshots/*/tokenizer.json")
    tokenizer.unlink()
    np.testing.assert_array_equal(encode("owner/tiny"), expected)
