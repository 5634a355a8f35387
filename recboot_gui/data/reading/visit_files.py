"""The visits in any number of files of visits and answer logs, each visit once."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.reading.answer_logs import log_header, logged_visits
from recboot_gui.data.reading.files import disk_file
from recboot_gui.data.reading.formats import tables_in
from recboot_gui.data.visits.answer_log import logged_name
from recboot_gui.data.visits.store import is_sqlite_file, reading
from recboot_gui.data.visits.visit import Interner, Visit, condensed


def read_visit_files(paths: Sequence[Path], monitor: Monitor = SILENT) -> list[Visit]:
    """Of a visit that is in several files, keep the fullest: a copy may have been made midway."""
    visits: dict[str, Visit] = {}
    for place, path in enumerate(paths):
        part = monitor.part(place / len(paths), (place + 1) / len(paths))
        for visit in _visits_in(path, part):
            name = logged_name(visit.id)
            visits[name] = max(visits.get(name, visit), visit, key=_fullness)
    return list(visits.values())


def stored_visits(path: Path) -> Iterator[tuple[Visit, float]]:
    """Yield each visit of a file of visits, with the share of the file that has been read."""
    intern = Interner()
    with reading(path) as reader:
        for count, stored in enumerate(reader, 1):
            yield condensed(stored, reader.models, intern), count / reader.count


def _visits_in(path: Path, monitor: Monitor) -> Iterator[Visit]:
    if is_sqlite_file(path):
        for visit, done in stored_visits(path):
            monitor.report(f"Reading {path.name}", done)
            yield visit
        return
    logs = [table for table in tables_in([disk_file(path)], None, None) if log_header(table)]
    if not logs:
        raise DataError(f"{path.name} is neither a file of visits nor an answer log.")
    for table in logs:
        yield from logged_visits(table, monitor)


def _fullness(visit: Visit) -> tuple[int, int]:
    return len(visit.steps), len(visit.answers)
