"""The SQLite file in which visits are kept, with a row for each step. See docs/visits.md.

It is in write-ahead mode. So several processes can add to it while others read, and a step that
was added outlasts a kill without waiting for the disk.
"""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, closing, contextmanager, nullcontext, suppress
from dataclasses import dataclass
from datetime import date
from pathlib import Path

from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Scale
from recboot_gui.data.visits.records import ModelFacts, Source, VisitStep

SUFFIX = ".visits"
MOST_VISITS = 50_000
MOST_STEPS = 1000  # Of one visit.
MOST_BYTES = 4 * 2**30

_APPLICATION_ID = int.from_bytes(b"RecB")
_FORMAT = 1
_HEADER = b"SQLite format 3\0"
_PATIENCE_SECONDS = 5  # For another process's write.
_TABLES = (
    "models (version TEXT PRIMARY KEY, method TEXT, low REAL, high REAL, like_from REAL)",
    "items (id TEXT PRIMARY KEY, title TEXT)",
    "visits (serial INTEGER PRIMARY KEY, id TEXT UNIQUE, day TEXT)",
    "steps (visit TEXT, number INTEGER, step TEXT, PRIMARY KEY (visit, number))",
)


class TooManySteps(DataError):
    """One visit is past its limit. The file is sound, and other visits go on."""


class VisitStore:
    """Adds steps to a file, from any thread. Every failure is a DataError that names its cause."""

    def __init__(self, path: Path, stay_open: bool = False) -> None:
        """Check the file, or create it. One that holds anything else is refused.

        `stay_open` spares opening it for each step. It is only for a process that never reads the
        file by other means: on Unix, closing any handle to a file drops SQLite's locks on it.
        """
        self.path, self._lock = path, threading.Lock()
        self._db: sqlite3.Connection | None = _connect(path)
        if not stay_open:
            self.close()

    def add(self, step: VisitStep, model: ModelFacts) -> bool:
        """Store a step. Return False, and store nothing, if the file has it already."""
        if step.source is Source.SIMULATED:
            raise ValueError("Simulated visits are never stored.")
        named = {*(each.item for each in step.answers), *step.page, *step.listed, *step.hidden}
        named.update(step.blind_test.shelf if step.blind_test else ())
        titles = [(item, model.titles.get(item, "")) for item in named]
        scale = (
            (model.scale.low, model.scale.high, model.scale.like_from)
            if model.scale
            else [None] * 3
        )
        text = json.dumps(step.as_json(), separators=(",", ":"))
        with self._lock, self._connected() as db, _named_errors(self.path, "write"), db:
            db.execute("BEGIN IMMEDIATE")
            row = step.visit, step.number, text
            if not db.execute("INSERT OR IGNORE INTO steps VALUES (?, ?, ?)", row).rowcount:
                return False
            self._admit(db, step.visit)
            db.execute(
                "INSERT OR IGNORE INTO models VALUES (?, ?, ?, ?, ?)",
                (model.version, model.method, *scale),
            )
            db.executemany("INSERT OR IGNORE INTO items VALUES (?, ?)", titles)
        return True

    def close(self) -> None:
        """The last process to close the file also folds the write-ahead log into it."""
        with self._lock:
            if self._db:
                self._db.close()
            self._db = None

    def _connected(self) -> AbstractContextManager[sqlite3.Connection]:
        return nullcontext(self._db) if self._db else closing(_connect(self.path))

    def _admit(self, db: sqlite3.Connection, visit: str) -> None:
        """Add the visit if it is new. Only the day is kept: a bystander could match a time."""
        today = date.today().isoformat()
        added = db.execute("INSERT OR IGNORE INTO visits (id, day) VALUES (?, ?)", (visit, today))
        if added.rowcount and (added.lastrowid or 0) > MOST_VISITS:
            raise DataError(f"{self.path.name} holds {MOST_VISITS:,} visits. Choose another file.")
        (steps,) = db.execute("SELECT count(*) FROM steps WHERE visit = ?", (visit,)).fetchone()
        if steps > MOST_STEPS:
            raise TooManySteps(f"A visit can have at most {MOST_STEPS:,} steps.")


@dataclass(frozen=True)
class StoredVisit:
    day: str  # In ISO form.
    steps: list[VisitStep]  # In order.


class VisitReader:
    """An open file, as it was when reading began. Use `reading`."""

    def __init__(self, db: sqlite3.Connection) -> None:
        self._db = db
        self.titles: dict[str, str] = dict(db.execute("SELECT id, title FROM items"))
        self.models = {
            version: ModelFacts(
                version, method, None if scale[0] is None else Scale(*scale), self.titles
            )
            for version, method, *scale in db.execute("SELECT * FROM models")
        }
        (self.count,) = db.execute("SELECT count(*) FROM visits").fetchone()

    def __iter__(self) -> Iterator[StoredVisit]:
        """Yield the visits in the order in which they began, one at a time."""
        for visit, day in self._db.execute("SELECT id, day FROM visits ORDER BY serial"):
            rows = self._db.execute(
                "SELECT step FROM steps WHERE visit = ? ORDER BY number", (visit,)
            )
            try:
                steps = [VisitStep.from_json(json.loads(text)) for (text,) in rows]
            except (AttributeError, KeyError, TypeError, ValueError) as error:
                raise sqlite3.DatabaseError("a step is damaged") from error
            if steps:
                yield StoredVisit(day, steps)


@contextmanager
def reading(path: Path) -> Iterator[VisitReader]:
    """Open a file of visits, even while it is being written."""
    if not is_sqlite_file(path):
        raise DataError(
            f"{path} is not a file of visits." if path.exists() else f"There is no {path}."
        )
    # A reader needs to write beside the file, unless it is told that nobody else will.
    writable = all(os.access(each, os.W_OK) for each in (path, path.absolute().parent))
    address = f"{path.absolute().as_uri()}?{'mode=rw' if writable else 'immutable=1'}"
    with _named_errors(path, "read"), closing(sqlite3.connect(address, uri=True)) as db:
        db.execute("PRAGMA trusted_schema = OFF")
        db.execute("BEGIN")
        _check_format(db, path)
        yield VisitReader(db)


def is_sqlite_file(path: Path) -> bool:
    try:
        with path.open("rb") as file:
            return file.read(len(_HEADER)) == _HEADER
    except OSError:
        return False


def _connect(path: Path) -> sqlite3.Connection:
    _check_writable(path)
    with _named_errors(path, "write"):
        db = sqlite3.connect(path, _PATIENCE_SECONDS, isolation_level=None, check_same_thread=False)
        try:
            db.execute("PRAGMA trusted_schema = OFF")
            with db:
                db.execute("BEGIN IMMEDIATE")
                if not db.execute("SELECT 1 FROM sqlite_master").fetchone():
                    _create_tables(db)
                _check_format(db, path)
            _write_ahead(db)
            db.execute("PRAGMA synchronous = NORMAL")
            (page_size,) = db.execute("PRAGMA page_size").fetchone()
            db.execute(f"PRAGMA max_page_count = {MOST_BYTES // page_size}")
        except BaseException:
            db.close()
            raise
    return db


def _write_ahead(db: sqlite3.Connection) -> None:
    """SQLite does not wait here for another process that is opening a new file too."""
    give_up = time.monotonic() + _PATIENCE_SECONDS
    while time.monotonic() < give_up:
        with suppress(sqlite3.OperationalError):
            db.execute("PRAGMA journal_mode = WAL")
            return
        time.sleep(0.01)
    db.execute("PRAGMA journal_mode = WAL")


def _check_writable(path: Path) -> None:
    """SQLite names no cause for most of these, and takes a tiny file for an empty one."""
    try:
        with path.open("ab") as file:
            size = file.tell()
    except OSError as error:
        raise DataError(f"Could not write {path}: {error.strerror}.") from error
    if size and not is_sqlite_file(path):
        raise DataError(f"{path} is not a file of visits, so nothing is added to it.")


def _create_tables(db: sqlite3.Connection) -> None:
    for table in _TABLES:
        db.execute(f"CREATE TABLE {table}")
    db.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {_FORMAT}")


def _check_format(db: sqlite3.Connection, path: Path) -> None:
    if db.execute("PRAGMA application_id").fetchone() != (_APPLICATION_ID,):
        raise DataError(f"{path} is a database, but not of RecBoot's visits.")
    if db.execute("PRAGMA user_version").fetchone()[0] > _FORMAT:
        raise DataError(f"{path} was written by a newer RecBoot. Update RecBoot to open it.")


@contextmanager
def _named_errors(path: Path, verb: str) -> Iterator[None]:
    try:
        yield
    except sqlite3.Error as error:
        raise DataError(f"Could not {verb} {path}: {error}.") from error
