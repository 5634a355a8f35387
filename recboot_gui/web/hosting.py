"""Running the server: its socket and its worker processes."""

import gc
import multiprocessing
import os
import signal
import socket
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

import uvicorn
from fastapi import FastAPI
from threadpoolctl import threadpool_limits
from uvicorn.supervisors import Multiprocess

from recboot_gui.core.errors import DataError
from recboot_gui.interview.model import Model
from recboot_gui.kiosk.blind_test import Rival
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.storage.files import load_for_kiosk
from recboot_gui.training.anonymity import anonymised
from recboot_gui.web.connection import Connection
from recboot_gui.web.limits import MAX_HEADER_BYTES
from recboot_gui.web.reloading import Reloading
from recboot_gui.web.server import create_app
from recboot_gui.web.visit_log import VisitLog

_BACKLOG = 2048
_GRACE_SECONDS = 3
_HEALTHCHECK_SECONDS = 120  # uvicorn's default of 5 kills workers that are still importing.


@dataclass(frozen=True)
class Site:
    """What is served. Each worker process builds its own app from this."""

    file: Path
    origin: str | None = None
    visits: Path | None = None
    blind_test: bool = False
    rival: Path | None = None  # Without one, the blind test is against the list for everyone.
    rival_name: str | None = None
    for_stage: bool = False


def load_app(site: Site) -> Reloading:
    other = anonymised(load_for_kiosk(site.rival).model) if site.rival else None
    rival = Rival() if site.blind_test else None
    if site.rival and other:
        rival = Rival(site.rival_name or site.rival.name, PreparedModel.of(other))

    @cache  # It is opened once the first model has proved sound, and outlives that model.
    def log() -> VisitLog | None:
        return VisitLog(site.visits, site.for_stage) if site.visits or site.for_stage else None

    def load() -> FastAPI:
        opened = load_for_kiosk(site.file)
        if site.rival and other and not _share_ratings(opened.model, other):
            raise DataError(f"{site.rival.name} is not a model of the same items and scale.")
        return create_app(opened.model, opened.kiosk, site.origin, log(), rival)

    def close() -> None:
        if opened := log():
            opened.close()

    app = Reloading(site.file, load, close)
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


def serve(site: Site, listener: socket.socket, workers: int, ready: Callable[[], None]) -> None:
    """Answer requests until the process is told to stop."""
    servers: list[uvicorn.Server] = []
    if site.for_stage:
        threading.Thread(target=_stop_with_input, args=(servers,), daemon=True).start()
    # Load here even with several workers, so that a bad file is reported once, with no traceback.
    app = load_app(site)
    config = uvicorn.Config(
        partial(_load_in_worker, site) if workers > 1 else lambda: app,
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
        app.close()
        _supervisor(config, listener).run()
    else:
        servers.append(uvicorn.Server(config))
        servers[0].run([listener])


def _stop_with_input(servers: list[uvicorn.Server]) -> None:
    """The window holds the other end of the standard input, which closes however it ends."""
    while os.read(0, 1):
        pass
    for server in servers:
        server.should_exit = True
        time.sleep(_GRACE_SECONDS + 1)  # If it stops in time, the process ends before this does.
    os._exit(0)


def _share_ratings(model: Model, other: Model) -> bool:
    """Whether the one can be given the other's answers."""
    ids = set(model.catalogue.ids)
    graded = {each.scale if each.predictor.has_ratings else None for each in (model, other)}
    return len(graded) == 1 and 2 * len(ids.intersection(other.catalogue.ids)) > len(ids)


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


def _load_in_worker(site: Site) -> Reloading:
    threading.Thread(target=_exit_with_parent, daemon=True).start()
    return load_app(site)


def _exit_with_parent() -> None:
    """A parent that is killed cannot stop its workers, so each watches for its end."""
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)  # Every step that it acknowledged is in the file already.
