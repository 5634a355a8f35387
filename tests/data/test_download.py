"""Downloads, against a server on loopback."""

import hashlib
import io
import threading
import zipfile
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Cancelled, Monitor
from recboot_gui.data.download import DATASETS, cached_path, download
from recboot_gui.data.reading import read_ratings

DATASET = DATASETS[0]
ZIP, MD5 = f"/{DATASET.name}.zip", f"/{DATASET.name}.zip.md5"


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self.server.asked.append(self.path)
        self.server.on_request()
        body = self.server.files.get(self.path)
        if body is None:
            self.send_error(404)
            return
        self.send_response(200)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def log_message(self, *_):
        pass


def _checksum(data, style="MD5 (set.zip) = {}\n"):
    return style.format(hashlib.md5(data).hexdigest()).encode()


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("set/ratings.csv", "userId,movieId,rating\n1,1,5\n2,1,3\n")
        archive.writestr("set/README", "x" * 300_000)
    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        server.files = {ZIP: packed.getvalue(), MD5: _checksum(packed.getvalue())}
        server.asked, server.on_request = [], lambda: None
        server.url = f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield server
        server.shutdown()


def _wait_for_downloads():
    for thread in threading.enumerate():
        if thread.name == "recboot-download":
            thread.join()


@pytest.mark.parametrize("style", ["MD5 (set.zip) = {}\n", "{}  set.zip\n"])
def test_download_then_cache(style, server, tmp_path):
    server.files[MD5], shares = _checksum(server.files[ZIP], style), []
    path = download(DATASET, Monitor(lambda _, done: shares.append(done)), server.url, tmp_path)
    assert read_ratings(path).n_ratings == 2
    assert any(0 < share < 1 for share in shares if share)
    assert download(DATASET, base_url=server.url, cache=tmp_path) == cached_path(DATASET, tmp_path)
    assert server.asked == [MD5, ZIP]


def test_a_damaged_cache_is_replaced(server, tmp_path):
    cached_path(DATASET, tmp_path).write_bytes(server.files[ZIP].replace(b"1,1,5", b"1,1,4"))
    assert download(DATASET, base_url=server.url, cache=tmp_path).read_bytes() == server.files[ZIP]


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({MD5: _checksum(b"other")}, "arrived damaged"),
        ({ZIP: b"no zip", MD5: _checksum(b"no zip")}, "arrived damaged"),
        ({MD5: b"<html>Sign in</html>"}, "no checksum"),
        ({ZIP: None}, "404"),
    ],
)
def test_failures_leave_nothing(files, message, server, tmp_path):
    server.files |= files
    with pytest.raises(DataError, match=message):
        download(DATASET, base_url=server.url, cache=tmp_path)
    assert not list(tmp_path.iterdir())


def test_a_dropped_connection(server, tmp_path, monkeypatch):
    monkeypatch.setattr(Handler, "do_GET", lambda _: None)
    with pytest.raises(DataError, match="Check that you are online"):
        download(DATASET, base_url=server.url, cache=tmp_path)


def test_cancel_does_not_wait_for_a_silent_server(server, tmp_path):
    monitor, answer = Monitor(), threading.Event()
    server.on_request = lambda: (monitor.cancelled.set(), answer.wait(30))
    with pytest.raises(Cancelled):
        download(DATASET, monitor, server.url, tmp_path)
    assert any(thread.name == "recboot-download" for thread in threading.enumerate())
    answer.set()
    _wait_for_downloads()
    assert not list(tmp_path.iterdir())
