"""One client's HTTP connection, which is dropped if it stalls."""

import asyncio

from uvicorn.protocols.http.h11_impl import H11Protocol

STALL_SECONDS = 20.0


class Connection(H11Protocol):
    """Gives each request a deadline to arrive by, and each reply one to make progress by.

    uvicorn times only the silence that follows a reply, and a single byte stops that clock.
    The parser is h11 because httptools takes headers of any size.
    """

    _stall_timer: asyncio.TimerHandle

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._start_timer()

    def on_response_complete(self) -> None:
        self._stall_timer.cancel()
        self._start_timer()
        super().on_response_complete()

    def connection_lost(self, exc: Exception | None) -> None:
        self._stall_timer.cancel()
        super().connection_lost(exc)

    def _start_timer(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        self._stall_timer = self.loop.call_later(STALL_SECONDS, self._drop_if_stalled, unsent)

    def _drop_if_stalled(self, unsent_before: int) -> None:
        if self.transport.get_write_buffer_size() < unsent_before:
            self._start_timer()  # A phone on a poor network is still reading the page.
        else:
            self.transport.abort()  # close() would wait for the client to read the reply.
