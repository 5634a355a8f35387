"""Progress reporting and cancellation for long-running work."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from threading import Event, Lock


class Cancelled(Exception):
    """Raised inside long work once its monitor is cancelled."""


@dataclass(frozen=True)
class Monitor:
    """Passed to long-running work, which reports its progress and checks for cancellation.

    The callbacks run on the worker threads. `on_progress` gets the stage and the fraction done,
    scaled into the range from `start` to `end`. `on_partial` gets whatever is published.
    """

    on_progress: Callable[[str, float | None], None] | None = None
    on_partial: Callable[[object], None] | None = None
    cancelled: Event = field(default_factory=Event)
    start: float = 0.0
    end: float = 1.0
    _latest: list[tuple[str, float | None]] = field(default_factory=lambda: [("", None)])

    def check(self) -> None:
        """Raise `Cancelled` if the work should stop."""
        if self.cancelled.is_set():
            raise Cancelled

    def report(self, stage: str, done: float | None = None) -> None:
        """Check for cancellation, then report the stage and the fraction done (None if unknown)."""
        self.check()
        if self.on_progress:
            self._latest[0] = stage, None if done is None else self._overall(done)
            self.on_progress(*self._latest[0])

    def show_temporary_stage(self, stage: str | None) -> None:
        """Temporarily show a stage of unknown length, such as compiling.

        Pass None to show the last reported stage again.
        """
        if self.on_progress:
            self.on_progress(*((stage, None) if stage else self._latest[0]))

    def publish(self, result: object) -> None:
        """Hand over an early result, such as the levels of a tree grown so far."""
        if self.on_partial:
            self.on_partial(result)

    def part(self, start: float, end: float) -> "Monitor":
        """Return a monitor whose 0 to 1 covers `start` to `end` of this one."""
        return replace(self, start=self._overall(start), end=self._overall(end))

    def shared(self, sizes: Sequence[float]) -> list["Monitor"]:
        """Return a monitor for each of several tasks that may run concurrently.

        This monitor reports the mean of their progress, weighted by `sizes`.
        """
        finished, lock = [0.0] * len(sizes), Lock()

        def add(job: int, stage: str, done: float | None) -> None:
            with lock:
                finished[job] = sizes[job] * done if done else finished[job]
                self.report(stage, sum(finished) / sum(sizes))

        return [Monitor(partial(add, k), cancelled=self.cancelled) for k in range(len(sizes))]

    def _overall(self, done: float) -> float:
        return self.start + done * (self.end - self.start)


SILENT = Monitor()
