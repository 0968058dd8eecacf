import hashlib
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest

from scratchml.core.errors import InputError
from scratchml.datasets.catalogue import CATALOGUE, Source
from scratchml.datasets.download import fetch
from scratchml.datasets.files import write_atomically

CONTENT = b"distance,loss\n1,2\n"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.requests += 1
        self.send_response(self.server.status)
        self.send_header("Content-Length", str(len(CONTENT)))
        self.end_headers()
        self.wfile.write(self.server.body)

    def log_message(self, *_):
        pass


@pytest.fixture
def server(tmp_path, monkeypatch):
    """A server on this computer, which the catalogue lists as "toy"."""
    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.requests, server.status, server.body = 0, 200, CONTENT
        url, checksum = (
            f"http://127.0.0.1:{server.server_port}",
            hashlib.sha256(CONTENT).hexdigest(),
        )
        monkeypatch.setitem(CATALOGUE, "toy", Source("", "", "", url, {"a.csv": checksum}))
        monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
        monkeypatch.setenv("SCRATCHML_DATA", str(tmp_path / "own"))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        yield server
        server.shutdown()


def test_downloads_once_and_again_if_the_copy_is_damaged(server):
    assert fetch("toy", "a.csv").read_bytes() == CONTENT
    fetch("toy", "a.csv").write_bytes(b"damaged")
    assert server.requests == 1
    assert fetch("toy", "a.csv").read_bytes() == CONTENT


@pytest.mark.parametrize(
    ("status", "body"), [(404, CONTENT), (200, CONTENT[:5]), (200, CONTENT.upper())]
)
def test_a_failed_download_leaves_nothing(server, tmp_path, status, body):
    server.status, server.body = status, body
    with pytest.raises(InputError, match="SCRATCHML_DATA"):
        fetch("toy", "a.csv")
    assert not list(tmp_path.rglob("*"))


def test_the_users_own_copy_is_used_in_place_and_verified(server, tmp_path):
    own = tmp_path / "own" / "toy" / "a.csv"
    write_atomically(own, CONTENT)
    assert fetch("toy", "a.csv") == own
    own.write_bytes(b"edited")
    with pytest.raises(InputError, match="differs"):
        fetch("toy", "a.csv")
    assert server.requests == 0


def test_an_interrupted_write_keeps_the_earlier_file(tmp_path, monkeypatch):
    path = tmp_path / "results.json"
    path.write_bytes(b"earlier")

    def interrupted(self, content):
        self.write_text("hal")
        raise KeyboardInterrupt

    monkeypatch.setattr(type(path), "write_bytes", interrupted)
    with pytest.raises(KeyboardInterrupt):
        write_atomically(path, b"half of this")
    assert [file.read_text() for file in tmp_path.iterdir()] == ["earlier"]
