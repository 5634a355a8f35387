"""The visits that the window shows, read again only when their files have changed."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading.visit_files import read_visit_files
from recboot_gui.inspection.visit_summary import VisitSummary, summarise_visits

Stamp = tuple[tuple[str, int, int], ...]


@dataclass(frozen=True, eq=False)
class OpenVisits:
    files: tuple[Path, ...]
    filled: list[Path]  # Those that are neither missing nor empty.
    summary: VisitSummary
    stamp: Stamp  # Of the files, just before they were read.


def open_visits(files: tuple[Path, ...], before: OpenVisits | None, monitor: Monitor) -> OpenVisits:
    """Read the files, or return `before` if it is up to date.

    A file that is missing or empty holds no visits: this computer's is made by its first visitor.
    """
    stamp = _stamp(files)
    if before and (before.files, before.stamp) == (files, stamp):
        return before
    found = {name for name, _, _ in stamp}
    filled = [path for path in files if str(path) in found]
    return OpenVisits(files, filled, summarise_visits(read_visit_files(filled, monitor)), stamp)


def _stamp(files: Sequence[Path]) -> Stamp:
    """New steps are in the write-ahead log for a while before they reach the file itself."""
    found = []
    for name in (f"{path}{ending}" for path in files for ending in ("", "-wal")):
        with suppress(OSError):
            if (facts := Path(name).stat()).st_size:
                found.append((name, facts.st_size, facts.st_mtime_ns))
    return tuple(found)
