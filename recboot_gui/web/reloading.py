"""Serving a model file that may be replaced meanwhile, without a pause or a lost visit."""

import gc
import sys
import threading
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.types import ASGIApp, Receive, Scope, Send

POLL_SECONDS = 0.5


class Reloading:
    """An ASGI app that hands each request to the app of the file's last sound version.

    The server keeps no visit's state, so the next request of a visit can go to the new model.
    """

    def __init__(self, file: Path, load: Callable[[], ASGIApp], close: Callable[[], None]) -> None:
        self._file, self._load, self.close = file, load, close
        self._seen = self._tried = self._stamp()  # Before loading, so that no change is missed.
        self._app = load()
        self._lifespan = Starlette(lifespan=self._watching)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        await (self._lifespan if scope["type"] == "lifespan" else self._app)(scope, receive, send)

    def poll(self) -> None:
        """Take up a changed file once it has stayed the same from one call to the next."""
        settled, self._seen = self._seen, self._stamp()
        if self._seen in (None, self._tried) or self._seen != settled:
            return
        self._tried = self._seen
        try:
            self._app = self._load()
        except Exception as error:  # Whatever is wrong with it, the old model still works.
            news = f"Kept the old model, because the new one was refused. {error}"
        else:
            news = f"Now serving the new {self._file.name}."
            if gc.get_freeze_count():  # The old model was frozen, and would never be freed.
                gc.unfreeze()
                gc.collect()
                gc.freeze()
        print(f"recboot: {news}", file=sys.stderr, flush=True)

    def _stamp(self) -> tuple[int, ...] | None:
        try:
            found = self._file.stat()
        except OSError:  # Some programs remove a file before they copy the new one.
            return None
        return found.st_ino, found.st_size, found.st_mtime_ns, found.st_ctime_ns

    @asynccontextmanager
    async def _watching(self, _: Starlette) -> AsyncIterator[None]:
        stopped = threading.Event()

        def watch() -> None:
            while not stopped.wait(POLL_SECONDS):
                self.poll()

        threading.Thread(target=watch, daemon=True).start()
        yield
        stopped.set()
        self.close()
