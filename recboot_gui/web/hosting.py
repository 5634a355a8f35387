"""Running the server: its socket, the addresses that reach it, and its worker processes."""

import gc
import io
import multiprocessing
import os
import signal
import socket
import sys
import threading
from collections.abc import Callable
from functools import partial
from ipaddress import ip_address
from pathlib import Path

import ifaddr
import segno
import uvicorn
from fastapi import FastAPI
from threadpoolctl import threadpool_limits
from uvicorn.supervisors import Multiprocess

from recboot_gui.core.errors import DataError
from recboot_gui.storage.files import load_for_kiosk
from recboot_gui.web.connection import Connection
from recboot_gui.web.limits import MAX_HEADER_BYTES
from recboot_gui.web.server import create_app

_BACKLOG = 2048
_GRACE_SECONDS = 3
_HEALTHCHECK_SECONDS = 120  # uvicorn's default of 5 kills workers that are still importing.


def load_app(file: Path, origin: str | None) -> FastAPI:
    """Load a model file and build the app for it."""
    opened = load_for_kiosk(file)
    app = create_app(opened.model, opened.kiosk, origin)
    threadpool_limits(1)  # A worker process should use one core.
    gc.freeze()  # Otherwise each full collection pauses requests to walk the libraries and model.
    return app


def listen(host: str, port: int) -> socket.socket:
    """Return a listening TCP socket, or raise a DataError that says why there can be none."""
    try:
        family, kind, protocol, _, address = min(  # IPv4 first, where a name has both.
            socket.getaddrinfo(host, port, type=socket.SOCK_STREAM, proto=socket.IPPROTO_TCP)
        )
        plain = socket.create_server(address, family=family, backlog=_BACKLOG)
    except (OSError, UnicodeError) as error:
        raise DataError(f"Could not listen on {host}, port {port}: {_cause(error)}.") from error
    # asyncio sets TCP_NODELAY only if the socket names its protocol, which create_server omits.
    return socket.socket(family, kind, protocol, plain.detach())


def urls_of(host: str, port: int) -> list[str]:
    """Return the URLs of a server bound to this address, the likeliest for a phone first."""
    addresses = [ip_address(host)]
    if addresses[0].is_unspecified:
        own = (each.ip for adapter in ifaddr.get_adapters() for each in adapter.ips)
        found = {ip_address(each if isinstance(each, str) else each[0]) for each in own}
        usable = (a for a in found if a.version == addresses[0].version and not a.is_link_local)
        # Wi-Fi routers favour 192.168 and 10; container bridges favour 172.
        addresses = sorted(
            usable, key=lambda a: (a.is_loopback, a.packed[0] != 192, a.packed[0] != 10, a.packed)
        )
    return [f"http://{f'[{a}]' if a.version == 6 else a}:{port}/" for a in addresses]


def qr_code(url: str) -> str:
    drawn = io.StringIO()
    segno.make_qr(url).terminal(drawn, compact=True, border=2)
    return drawn.getvalue()


def serve(
    file: Path, origin: str | None, listener: socket.socket, workers: int, ready: Callable[[], None]
) -> None:
    """Answer requests until the process is told to stop."""
    # Load here even with several workers, so that a bad file is reported once, with no traceback.
    app = load_app(file, origin)
    config = uvicorn.Config(
        partial(_load_in_worker, file, origin) if workers > 1 else lambda: app,
        factory=True,
        workers=workers,
        log_level="warning",
        access_log=False,
        http=Connection,
        h11_max_incomplete_event_size=MAX_HEADER_BYTES,
        ws="none",
        timeout_worker_healthcheck=_HEALTHCHECK_SECONDS,
        timeout_graceful_shutdown=_GRACE_SECONDS,
    )
    ready()
    if workers > 1:
        _supervisor(config, listener).run()
    else:
        uvicorn.Server(config).run([listener])


def _cause(error: OSError | UnicodeError) -> str:
    """Use the error's own words, since its number means something else on each system."""
    if isinstance(error, socket.gaierror | UnicodeError):
        return "There is no such host"
    # create_server appends the address, which the message already names.
    return (error.strerror or str(error)).partition(" (while attempting")[0].rstrip(".")


def _supervisor(config: uvicorn.Config, listener: socket.socket) -> Multiprocess:
    """Return uvicorn's supervisor of workers, without its restarting them on SIGHUP.

    Closing the terminal then ends the server as it ends any program, unless `nohup` started it.
    """
    if sys.platform == "win32":
        return Multiprocess(config, [listener])
    on_hangup = signal.getsignal(signal.SIGHUP)
    supervisor = Multiprocess(config, [listener])
    signal.signal(signal.SIGHUP, on_hangup)
    return supervisor


def _load_in_worker(file: Path, origin: str | None) -> FastAPI:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    return load_app(file, origin)


def _exit_with_parent() -> None:
    """A parent that is killed cannot stop its workers, so each watches for its end."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)  # A worker keeps nothing, so there is nothing to save first.
