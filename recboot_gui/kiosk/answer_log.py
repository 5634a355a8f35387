"""The answer log: visitors' answers, appended anonymously to a CSV file."""

import codecs
import secrets
import threading
from collections import deque
from collections.abc import Callable, Iterable, Sequence
from datetime import date
from pathlib import Path

from recboot_gui.core.errors import DataError
from recboot_gui.kiosk.visit import Visit

HEADER = ("visit", "date", "order", "item", "title", "answer", "asked", "finished", "rating")
_FIRST_HEADER = HEADER[:-1]  # A log that was begun without "rating" goes on without it.

_MOST_WAITING_VISITS = 10_000

CsvText = Callable[[Iterable[Sequence[object]]], str]


class AnswerLog:
    """Queues finished visits in memory and appends them to the file at `path`.

    `add` touches no file, so the GUI thread may call it. `flush` writes, on any thread. `csv_text`
    formats rows; it is passed in because `storage` is a layer above this package.
    """

    def __init__(self, path: Path, csv_text: CsvText) -> None:
        self.path = path
        self._csv_text = csv_text
        self._waiting: deque[Sequence[Sequence[object]]] = deque()
        self._lock = threading.Lock()

    def add(self, visit: Visit) -> None:
        """Queue a row per marked topic and per answer, unless there is none or the queue is full.

        Rows hold the date but not the time, which a bystander could match to a person.
        """
        evidence, catalogue, asked = visit.evidence, visit.model.catalogue, visit.shown
        topics = dict.fromkeys(visit.topics, "prefer") | dict.fromkeys(visit.avoided, "avoid")
        if not (evidence.answers or topics) or len(self._waiting) >= _MOST_WAITING_VISITS:
            return
        # The letter keeps a spreadsheet from reading an id such as 12e345 as a number.
        name, today = f"v{secrets.token_hex(6)}", date.today().isoformat()
        finished = _yes_or_no(visit.finished)
        rows: list[Sequence[object]] = [
            (name, today, 0, "", topic, word, "yes", finished, "") for topic, word in topics.items()
        ]
        rows += [
            (
                *(name, today, order, catalogue.ids[item], catalogue.label(item), answer.word),
                *(_yes_or_no(item in asked), finished),
                f"{evidence.ratings[item]:g}" if item in evidence.ratings else "",
            )
            for order, (item, answer) in enumerate(evidence.answers.items(), 1)
        ]
        self._waiting.append(rows)

    def flush(self) -> None:
        """Write the queued visits. On a DataError, those not yet written stay queued."""
        with self._lock:
            try:
                while self._waiting:
                    self._append(self._waiting[0])
                    self._waiting.popleft()
            except OSError as error:
                raise DataError(f"Could not write {self.path}: {error.strerror}.") from error

    def _append(self, table: Sequence[Sequence[object]]) -> None:
        columns = len(check_log(self.path))
        rows = self._csv_text([row[:columns] for row in table]).encode()
        with self.path.open("a+b", buffering=0) as file:
            size = file.tell()
            if size == 0:
                # Excel reads accents only after a byte-order mark.
                rows = codecs.BOM_UTF8 + self._csv_text([HEADER]).encode() + rows
            else:
                file.seek(size - 1)
                rows = rows if file.read(1) == b"\n" else b"\r\n" + rows
            try:
                while rows:
                    rows = rows[file.write(rows) :]
            except OSError:
                file.truncate(size)  # A full disk leaves no half visit behind.
                raise


def check_log(path: Path) -> tuple[str, ...]:
    """Return the columns of the log at `path`, or `HEADER` if the file is new or empty.

    Raise DataError for any other file, since appending to it would spoil it.
    """
    try:
        with path.open(encoding="utf-8-sig", errors="replace") as file:
            first = file.readline(200)
    except FileNotFoundError:
        if not path.parent.is_dir():
            raise DataError(f"The folder {path.parent} does not exist.") from None
        return HEADER
    except OSError as error:
        raise DataError(f"Could not open {path}: {error.strerror}.") from error
    header = tuple(first.strip().split(",")) if first else HEADER
    if header not in (HEADER, _FIRST_HEADER):
        raise DataError(f"{path} is not an answer log, so nothing is added to it.")
    return header


def _yes_or_no(fact: bool) -> str:
    return "yes" if fact else "no"
