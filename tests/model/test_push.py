"""`push_to_hub`, against a stand-in for the Hub on this machine."""

import json
import shutil
import socket
from base64 import b64decode
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from threading import Thread

import pytest
from huggingface_hub import constants

from polarized_vae import InputError, PolarizedVAE

RUN = Path(__file__).parents[1] / "fixtures/models/run"
TOKEN = "made-up"


class StandInHub(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.server.private is None:
            return self.answer({"error": "Repository not found"}, 401)
        if "/tree/" in self.path:
            return self.answer(
                [{"type": "file", "path": name, "size": 1, "oid": "0"} for name in self.server.files]
            )
        return self.answer({"id": "me/model", "private": self.server.private})

    def do_POST(self):
        hub, body = self.server, self.rfile.read(int(self.headers["Content-Length"]))
        address = f"{constants.ENDPOINT}/me/model"
        if self.headers["Authorization"] != f"Bearer {TOKEN}":
            return self.answer({"error": "Invalid credentials"}, 401)
        if self.path == "/api/repos/create":
            asked, exists = json.loads(body), hub.private is not None
            hub.private = (
                hub.private if exists else asked.get("private") or asked.get("visibility") == "private"
            )
            return self.answer({"url": address}, 409 if exists else 200)
        if "/preupload/" in self.path:
            usual = {"uploadMode": "regular", "shouldIgnore": False}
            return self.answer(
                {"files": [{"path": own["path"], **usual} for own in json.loads(body)["files"]]}
            )
        for line in map(json.loads, body.splitlines() if "/commit/" in self.path else ()):
            if line["key"] == "file":
                hub.files[line["value"]["path"]] = b64decode(line["value"]["content"])
            elif line["key"] == "deletedFile":
                del hub.files[line["value"]["path"]]
        return self.answer({"commitUrl": f"{address}/commit/{'0' * 40}", "commitOid": "0" * 40})

    def answer(self, content, status=200):
        self.send_response(status)
        self.send_header("Content-Length", str(len(body := json.dumps(content).encode())))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


@pytest.fixture
def hub(monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), StandInHub) as server:
        server.files, server.private, resolve = {}, None, socket.getaddrinfo

        def only_the_stand_in(host, port, *rest, **options):
            assert (host, port) == server.server_address
            return resolve(host, port, *rest, **options)

        monkeypatch.setattr(socket, "getaddrinfo", only_the_stand_in)
        monkeypatch.setattr(constants, "ENDPOINT", f"http://127.0.0.1:{server.server_port}")
        # Xet's storage and telemetry are other services, which have no stand-in.
        for name, value in {"DISABLE_XET": True, "DISABLE_TELEMETRY": True, "OFFLINE": False}.items():
            monkeypatch.setattr(constants, f"HF_HUB_{name}", value)
        Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def test_a_run_is_uploaded_privately_without_its_checkpoint_and_opens_again(hub, tmp_path):
    shutil.copytree(RUN, tmp_path / "run")
    (tmp_path / "run/README.md").write_text("My card.")
    hub.files |= {"arrays.json": b"of an earlier model", "notes.txt": b"mine"}
    model = PolarizedVAE.from_pretrained(tmp_path / "run")
    assert model.push_to_hub("me/model", token=TOKEN) == f"{constants.ENDPOINT}/me/model"
    stored = {"README.md", "config.json", "model.safetensors", "tokenizer.json", "casing.json", "notes.txt"}
    assert hub.private and hub.files.keys() == stored and hub.files["README.md"] == b"My card."
    for name, content in hub.files.items():
        (tmp_path / name).write_bytes(content)
    assert PolarizedVAE.from_pretrained(tmp_path).fingerprint == model.fingerprint


def test_nothing_is_published_unasked(hub):
    hub.private, model = False, PolarizedVAE.from_pretrained(RUN)
    with pytest.raises(InputError, match="private=False"):
        model.push_to_hub("me/model", token=TOKEN)
    assert not hub.files
    model.push_to_hub("me/model", private=False, token=TOKEN)
    assert "model.safetensors" in hub.files


@pytest.mark.parametrize(("name", "message"), [("me/model", "hf auth login"), ("model", "OWNER/NAME")])
def test_a_refusal_comes_with_its_fix(hub, name, message):
    with pytest.raises(InputError, match=message):
        PolarizedVAE.from_pretrained(RUN).push_to_hub(name, token="wrong")
