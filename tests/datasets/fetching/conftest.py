"""Servers on this machine. No test here knows a real service's address."""

import socket
import subprocess
import sysconfig
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from types import SimpleNamespace

import pytest
import requests
import tenacity

from tests.datasets.fetching.wikibase import invented_wikidata


@pytest.fixture(scope="module", autouse=True)
def _no_proxy():
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("no_proxy", "127.0.0.1")
        yield


@pytest.fixture(scope="module")
def oxigraph(_no_proxy):
    """The address of a real SPARQL server that holds the invented films."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        address = f"127.0.0.1:{free.getsockname()[1]}"
    program = Path(sysconfig.get_path("scripts")) / "oxigraph"
    command = [program, "serve", "--bind", address]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as process:
        try:
            tenacity.Retrying(
                wait=tenacity.wait_fixed(0.1), stop=tenacity.stop_after_delay(60)
            )(
                requests.post,
                f"http://{address}/store?default",
                invented_wikidata().encode(),
                headers={"Content-Type": "text/turtle"},
            ).raise_for_status()
            yield f"http://{address}/query"
        finally:
            process.terminate()


class Handler(BaseHTTPRequestHandler):
    """Serve files, and pass queries to Oxigraph, with the next planned fault."""

    def do_GET(self):
        self.server.seen.append(SimpleNamespace(path=self.path, headers=self.headers))
        content = self.server.files.get(self.path.lstrip("/"))
        start = int(self.headers.get("Range", "bytes=0-")[6:-1]) * self.server.resumes
        if content is None:
            self.reply(404)
        elif start and start >= len(content):
            self.reply(416)
        else:
            self.reply_with_fault(206 if start else 200, content[start:])

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.seen.append(SimpleNamespace(body=body, headers=self.headers))
        headers = {name: self.headers[name] for name in ("Accept", "Content-Type")}
        answer = requests.post(self.server.upstream, body, headers=headers)
        self.reply_with_fault(answer.status_code, answer.content)

    def reply_with_fault(self, status, content):
        half = content[: len(content) // 2]
        match next(self.server.faults, None):
            case None:
                self.reply(status, content)
            case "dropped":  # The connection breaks before the stated length.
                self.reply(status, half, length=len(content))
            case "cut short":  # Nothing in the headers shows it.
                self.reply(status, half)
            case "web page":
                self.reply(200, b"<html>Sign in to this network</html>")
            case "silence":
                self.rfile.read()  # Until the client gives up.
            case (refusal, seconds):
                self.reply(refusal, retry_after=seconds)
            case refusal:
                self.reply(refusal)

    def reply(self, status, content=b"", length=None, retry_after=None):
        self.send_response(status)
        self.send_header("Content-Length", str(length or len(content)))
        if retry_after:
            self.send_header("Retry-After", str(retry_after))
        self.end_headers()
        self.wfile.write(content)

    def log_message(self, *args):
        pass


@pytest.fixture
def server():
    """A server whose `faults`, an iterator, spoil its replies in turn."""
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.url = f"http://127.0.0.1:{server.server_port}"
        server.files, server.seen, server.faults = {}, [], iter([])
        server.resumes = True
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


@pytest.fixture
def waits(monkeypatch):
    """The seconds for which the client would have slept."""
    waits = []
    monkeypatch.setattr(time, "sleep", waits.append)
    return waits
