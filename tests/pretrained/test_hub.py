"""Downloads, by the hub's real client from a small hub on this computer."""

import hashlib
import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

import numpy as np
import pytest
from huggingface_hub import constants, hf_hub_download

from skfilm import ImageEmbedder, SentenceEncoder
from tests.text.tiny_model import write_json, write_tiny_model

NAME = "studio/tiny"
COMMIT = "1" * 40


class Hub(BaseHTTPRequestHandler):
    def answer(self):
        folder, path = self.server.folder, unquote(urlsplit(self.path).path)
        files = {
            file.relative_to(folder).as_posix(): file.read_bytes()
            for file in folder.rglob("*.*")
        }
        if "/resolve/" in path:
            name = path.partition("/resolve/")[2].partition("/")[2]
            body = files.get(name)
            if self.command == "GET":
                self.server.downloads.append(name)
        elif "/tree/" in path:
            tree = [
                {"type": "file", "path": name, "size": len(data), "oid": digest(data)}
                for name, data in files.items()
            ]
            body = json.dumps(tree).encode()
        else:
            body = json.dumps({"id": NAME, "sha": COMMIT}).encode()
        self.send_response(404 if body is None else 200)
        if body is None:
            self.send_header("X-Error-Code", "EntryNotFound")
        self.send_header("X-Repo-Commit", COMMIT)
        self.send_header("ETag", digest(body or b""))
        self.send_header("Content-Length", len(body or b""))
        self.end_headers()
        if self.command == "GET":
            self.wfile.write(body or b"")

    do_GET = do_HEAD = answer

    def log_message(self, *arguments):
        pass


def digest(data):
    return hashlib.sha1(data).hexdigest()


@pytest.fixture
def hub(tmp_path, monkeypatch):
    with ThreadingHTTPServer(("127.0.0.1", 0), Hub) as server:
        server.folder, server.downloads = write_tiny_model(tmp_path / "served"), []
        address = f"http://127.0.0.1:{server.server_port}"
        template = address + "/{repo_id}/resolve/{revision}/{filename}"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        monkeypatch.setattr(constants, "ENDPOINT", address)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "cache"))
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


def assert_works(hub):
    vectors = SentenceEncoder(NAME).fit_transform(["a spy"])
    expected = SentenceEncoder(hub.folder).fit_transform(["a spy"])
    np.testing.assert_array_equal(vectors, expected)


def test_a_first_download_shows_its_size_and_later_fits_need_no_network(
    hub, capsys, monkeypatch
):
    assert_works(hub)
    size = (hub.folder / "model.safetensors").stat().st_size
    shown = capsys.readouterr().err
    assert f"Downloading {NAME}: 100%" in shown
    assert f"/{size / 1000:.2f}k" in shown
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert_works(hub)
    assert capsys.readouterr() == ("", "")


def test_a_cache_that_another_library_half_filled(hub, monkeypatch):
    for name in ("config.json", "model.safetensors", "tokenizer.json"):
        hf_hub_download(NAME, name)
    with monkeypatch.context() as offline:
        offline.setattr(constants, "HF_HUB_OFFLINE", True)
        with pytest.raises(OSError, match=r"Could not download modules\.json"):
            SentenceEncoder(NAME).fit(["a spy"])
    assert_works(hub)
    assert hub.downloads.count("model.safetensors") == 1


@pytest.mark.parametrize(
    "damaged",
    ["snapshots/*/model.safetensors", "snapshots/*/*.json", "refs/*", "trees/*"],
)
def test_a_damaged_cache_is_mended(hub, tmp_path, damaged):
    assert_works(hub)
    files = list((tmp_path / "cache").glob(f"models*/{damaged}"))
    assert files
    for file in files:
        file.write_bytes(file.read_bytes()[:-9])
    assert_works(hub)


def test_a_cache_that_cannot_be_written_is_done_without(hub, tmp_path):
    (tmp_path / "cache").touch()
    assert_works(hub)


@pytest.mark.parametrize("step", [SentenceEncoder, ImageEmbedder])
def test_a_model_that_cannot_run_is_refused_before_its_weights_download(hub, step):
    write_json(hub.folder, {"config.json": {"model_type": "mpnet"}})
    with pytest.raises(ValueError, match="is a 'mpnet'"):
        step(NAME).fit([None])
    assert "model.safetensors" not in hub.downloads


def test_offline_the_error_says_what_to_copy_where(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    advice = r"copy config\.json, model\.safetensors.*google/siglip.*backbone='path/to"
    with pytest.raises(OSError, match=advice):
        ImageEmbedder().fit([None])


def test_a_folder_that_is_absent_incomplete_or_damaged(tmp_path):
    def fit():
        SentenceEncoder(tmp_path / "model").fit(["a spy"])

    weights = write_tiny_model(tmp_path / "model") / "model.safetensors"
    weights.write_bytes(weights.read_bytes()[:-9])
    with pytest.raises(ValueError, match=r"model\.safetensors is damaged"):
        fit()
    weights.unlink()
    with pytest.raises(FileNotFoundError, match=r"has no model\.safetensors"):
        fit()
    (weights.parent / "modules.json").unlink()
    with pytest.raises(FileNotFoundError, match=r"has no modules\.json"):
        fit()
    shutil.rmtree(weights.parent)
    with pytest.raises(FileNotFoundError, match="is not a folder"):
        fit()
