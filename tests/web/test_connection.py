"""Clients that stall or send too much, against a server in this process on the loopback address."""

import socket
import threading
import time
from contextlib import suppress

import pytest
import uvicorn

from recboot_gui.web import connection, hosting, server

PAGE = b"x" * 30_000_000  # More than the system's buffers hold.
GET = b"GET %b HTTP/1.1\r\nHost: localhost\r\n\r\n"
POST = b"POST /interview HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100\r\n\r\n"


def wait_until(condition):
    give_up = time.monotonic() + 15
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.01)


@pytest.fixture
def connected(project, monkeypatch):
    """Yield a client's socket, and the set of the server's open connections."""
    monkeypatch.setattr(server, "served_page", lambda *_: PAGE)
    app, servers = server.create_app(project.model), []

    class Server(uvicorn.Server):
        def run(self, sockets):
            servers.append(self)
            super().run(sockets)

    monkeypatch.setattr(uvicorn, "Server", Server)
    monkeypatch.setattr(hosting, "load_app", lambda *_: app)
    monkeypatch.setattr(connection, "STALL_SECONDS", 1.0)
    with hosting.listen("127.0.0.1", 0) as listener:
        thread = threading.Thread(
            target=hosting.serve, args=(hosting.Site(None), listener, 1, lambda: 0)
        )
        thread.start()
        try:
            with socket.create_connection(listener.getsockname(), timeout=15) as client:
                wait_until(lambda: servers and servers[0].server_state.connections)
                yield client, servers[0].server_state.connections
        finally:
            servers[0].should_exit = True
            thread.join()


@pytest.mark.parametrize(
    "sent",
    [b"", POST[:30], POST + b"{", GET % b"/", GET % b"/" * 3],
    ids=["nothing", "half a header", "half a body", "a reply unread", "three replies unread"],
)
def test_a_stalled_connection_is_dropped(connected, sent):
    client, still_open = connected
    client.sendall(sent)
    wait_until(lambda: not still_open)


def test_a_trickle_does_not_hold_a_connection_open(connected):
    client, still_open = connected
    client.sendall(GET % b"/health" + b"GET /")

    def is_dropped():
        with suppress(ConnectionError):
            client.sendall(b"a")
        return not still_open

    wait_until(is_dropped)


def test_a_busy_connection_outlasts_the_deadline(connected):
    client, _ = connected
    for _ in range(25):
        client.sendall(GET % b"/health")
        reply = b""
        while not reply.endswith(b"}"):
            part = client.recv(1000)
            assert part
            reply += part
        time.sleep(0.1)


def test_a_slow_reader_gets_the_whole_page(connected):
    client, _ = connected
    client.sendall(GET % b"/")
    with client.makefile("rb") as reply:
        while reply.readline().strip():
            pass
        for _ in range(30):
            assert len(reply.read(len(PAGE) // 30)) == len(PAGE) // 30
            time.sleep(0.1)


def test_a_huge_header_is_refused(connected):
    client, _ = connected
    reply = b""
    with suppress(ConnectionError):  # The server hangs up without reading the rest.
        client.sendall(b"GET /health HTTP/1.1\r\nHost: a\r\nX: %b\r\n\r\n" % (b"a" * 20_000_000))
        reply = client.recv(100)
    assert not reply.startswith(b"HTTP/1.1 200")
