"""Downloads, against a server on loopback."""

import gc
import hashlib
import io
import os
import ssl
import threading
import zipfile
from contextlib import ExitStack
from dataclasses import replace
from datetime import UTC, datetime
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest
import trustme

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Cancelled, Monitor
from recboot_gui.data.download import DATASETS, cached_path, download
from recboot_gui.data.reading import read_ratings


def _packed(rows):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("set/ratings.csv", f"userId,movieId,rating\n{rows}")
        archive.writestr("set/README", "x" * 300_000)
    return packed.getvalue()


ZIP = _packed("1,1,5\n2,1,3\n")
DAMAGED = ZIP.replace(b"1,1,5", b"1,1,4")
PINNED = replace(DATASETS[1], md5=hashlib.md5(ZIP).hexdigest())
UNPINNED = DATASETS[0]


class Handler(BaseHTTPRequestHandler):
    """Gives the server's replies in turn, and then the last one for ever."""

    def do_GET(self):
        server = self.server
        reply = server.replies[min(len(server.asked), len(server.replies) - 1)]
        server.asked.append(self.path)
        if callable(reply):
            reply()
        elif isinstance(reply, int):
            self.send_error(reply)
        elif reply != "hang up":
            self.send_response(200)
            self.send_header("Content-Length", str(len(ZIP if reply == "half" else reply)))
            self.end_headers()
            self.wfile.write(ZIP[: len(ZIP) // 2] if reply == "half" else reply)

    def log_message(self, *_):
        pass


@pytest.fixture
def serve(monkeypatch):
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr("pooch.core.time", SimpleNamespace(sleep=lambda _: None))

    def serve(*replies, certificate=None):
        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        if certificate:
            certificate.configure_cert(context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER))
            server.socket = context.wrap_socket(server.socket, server_side=True)
        server.replies, server.asked = replies, []
        server.url = f"{'https' if certificate else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        stack.callback(server.shutdown)
        return server

    with ExitStack() as stack:
        yield serve
    gc.collect()  # pooch leaves a refused reply open, which would warn in a later, stricter test.


@pytest.mark.parametrize("dataset", [PINNED, UNPINNED])
def test_one_request_fills_the_cache_and_a_damaged_copy_is_replaced(dataset, serve, tmp_path):
    server, shares = serve(ZIP), []
    path = download(dataset, Monitor(lambda _, done: shares.append(done)), server.url, tmp_path)
    assert read_ratings(path).n_ratings == 2
    assert any(0 < share < 1 for share in shares if share)
    assert download(dataset, base_url=server.url, cache=tmp_path) == cached_path(dataset, tmp_path)
    assert server.asked == [f"/{dataset.name}.zip"]
    path.write_bytes(DAMAGED)
    assert download(dataset, base_url=server.url, cache=tmp_path).read_bytes() == ZIP


@pytest.mark.parametrize("dataset", [PINNED, UNPINNED])
@pytest.mark.parametrize("mishaps", [(503, "hang up"), ("half", DAMAGED)], ids=["server", "file"])
def test_passing_failures_are_tried_again(dataset, mishaps, serve, tmp_path):
    path = download(dataset, base_url=serve(*mishaps, ZIP).url, cache=tmp_path)
    assert path.read_bytes() == ZIP and list(tmp_path.iterdir()) == [path]


@pytest.mark.parametrize(
    ("dataset", "reply", "message", "tries"),
    [
        (PINNED, _packed("1,1,1\n"), "another file", 3),
        (UNPINNED, b"<html>Sign in</html>", "sign-in", 3),
        (PINNED, "hang up", "Check that you are online", 3),
        (PINNED, "half", "broke off", 3),
        (PINNED, 503, "503", 3),
        (PINNED, 404, "404", 1),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_lasting_failure_is_named_and_leaves_nothing(
    dataset, reply, message, tries, serve, tmp_path
):
    server = serve(reply)
    with pytest.raises(DataError, match=message):
        download(dataset, base_url=server.url, cache=tmp_path)
    assert len(server.asked) == tries and not list(tmp_path.iterdir())


def test_an_endless_reply_is_cut_off(serve, tmp_path, monkeypatch):
    monkeypatch.setattr("recboot_gui.data.download._LARGEST_ZIP", 1000)
    server = serve(ZIP)
    with pytest.raises(DataError, match="another file"):
        download(PINNED, base_url=server.url, cache=tmp_path)
    assert len(server.asked) == 1


def test_a_bad_certificate_is_not_called_being_offline(serve, tmp_path, monkeypatch):
    authority, cache = trustme.CA(), tmp_path / "cache"
    authority.cert_pem.write_to_path(tmp_path / "authority.pem")
    monkeypatch.setenv("REQUESTS_CA_BUNDLE", str(tmp_path / "authority.pem"))
    past = datetime(2020, 1, 1, tzinfo=UTC)
    for certificate, reason in (
        (authority.issue_cert("127.0.0.1", not_after=past), "has expired"),
        (authority.issue_cert("other.test"), "mismatch"),
        (trustme.CA().issue_cert("127.0.0.1"), "issuer"),
    ):
        with pytest.raises(DataError, match=f"certificate was not accepted.*{reason}") as caught:
            download(PINNED, base_url=serve(ZIP, certificate=certificate).url, cache=cache)
        assert "online" not in str(caught.value)
    server = serve(ZIP, certificate=authority.issue_cert("127.0.0.1"))
    assert download(PINNED, base_url=server.url, cache=cache).read_bytes() == ZIP


def test_a_cache_that_cannot_be_made_is_named(serve, tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(DataError, match="cannot be written to"):
        download(PINNED, base_url=serve(ZIP).url, cache=tmp_path / "file" / "cache")


def test_what_a_killed_download_left_goes_and_a_running_one_s_stays(serve, tmp_path):
    (old := tmp_path / "tmpab12cd34").touch()
    os.utime(old, (0, 0))
    (running := tmp_path / "tmpef56gh78").touch()
    path = download(PINNED, base_url=serve(ZIP).url, cache=tmp_path)
    assert set(tmp_path.iterdir()) == {running, path}


def test_cancel_does_not_wait_for_a_silent_server_and_ends_the_retries(serve, tmp_path):
    monitor, answer = Monitor(), threading.Event()
    server = serve(lambda: (monitor.cancelled.set(), answer.wait(30)))
    with pytest.raises(Cancelled):
        download(PINNED, monitor, server.url, tmp_path)
    (thread,) = (each for each in threading.enumerate() if each.name == "recboot-download")
    answer.set()
    thread.join()
    assert len(server.asked) == 1 and not list(tmp_path.iterdir())
