"""Finding the table of ratings in a file, a folder, an archive or a workbook."""

import os
import re
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import TypeVar

import pandas as pd

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Feedback
from recboot_gui.data.reading.answer_logs import log_header
from recboot_gui.data.reading.arrow_tables import frame_table
from recboot_gui.data.reading.feedback import is_event, is_reversal
from recboot_gui.data.reading.files import PACKED, File, disk_file, files_inside
from recboot_gui.data.reading.formats import group_parts, tables_in
from recboot_gui.data.reading.grid import long_form
from recboot_gui.data.reading.header import find_header
from recboot_gui.data.reading.netflix import FILE_NAMES as NETFLIX
from recboot_gui.data.reading.options import ReadOptions, Source, named
from recboot_gui.data.reading.report import listed
from recboot_gui.data.reading.shapes import order_column
from recboot_gui.data.reading.table import Table
from recboot_gui.data.reading.visit_ratings import logged_ratings, stored_ratings
from recboot_gui.data.visits.store import is_sqlite_file
from recboot_gui.system.paths import as_path

T = TypeVar("T")

_PLAIN_TABLE = r"\.(csv|tsv|tab|txt|dat|data|base|test|inter|xlsx|xlsm|parquet|pq)"
TABLE = rf"({_PLAIN_TABLE}|\.(json|jsonl|ndjson))"
_STANDARD = rf"ratings?{_PLAIN_TABLE}|u\.data|.*\.inter"
_HEADERLESS_STANDARD = r"ratings\.dat|u\.data|u[1-5ab]\.(base|test)"
_TITLE_STEMS = "movies?|films?|items?|books?|bx[-_]books|titles|movie_titles|products|anime"
TITLES = rf"(({_TITLE_STEMS}){TABLE}|.*\.item)"
_APART = re.compile(
    "train(ing)?|test(ing)?|val(id|idation)?|dev|holdout|old|new|copy|backup|small"
    "|pos|neg|(posi|nega)tives?|credits?"
)
_DATE = re.compile(r"20\d\d[-_/]?[01]\d")
_LACKS_USER = 0.5  # The score of order lines whose user is in another file.
_NAMED_PAIRS = 3  # That of a table whose header names a user and an item.
MOST_FILES_TRIED = 20


@dataclass
class Finder:
    """Opens a source and chooses its table of ratings.

    The files and sheets that it has seen stay in its fields, so that a preview can offer them as
    choices after a failure. Archives stay open until `stack` closes.
    """

    source: Source
    options: ReadOptions
    stack: ExitStack
    monitor: Monitor = SILENT
    name: str = "Ratings"
    choices: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    path: Path | None = None
    inside: list[File] | None = None
    chosen: list[File] = field(default_factory=list)
    joined: bool = False  # The chosen files are stretches of one log.
    passed_over: list[str] = field(default_factory=list)  # Files and sheets that may matter too.

    def ratings_table(self) -> Table:
        if isinstance(self.source, pd.DataFrame):
            return self._as_ratings(frame_table(self.source))
        if not isinstance(self.source, str | os.PathLike) or not str(self.source):
            raise DataError(f"Ratings come from a path or a DataFrame, not {self.source!r:.60}.")
        self.path = path = as_path(self.source)
        self.inside = files_inside(path, self.stack, self.monitor)
        self.chosen = [disk_file(path)] if self.inside is None else self._choose(self.inside)
        self.name = _dataset_name(path)
        return self._choose_sheet(self._tables(self.chosen))

    @property
    def chosen_file(self) -> str | None:
        """The value of the `file` option that picks the same file again."""
        single = self.inside and not (self.is_netflix or self.joined)
        return str(self.chosen[0].path) if single else None

    @property
    def is_netflix(self) -> bool:
        return any(file.is_named("|".join(NETFLIX)) for file in self.chosen)

    @property
    def has_standard_name(self) -> bool:
        return any(file.is_named(_HEADERLESS_STANDARD) for file in self.chosen[:1])

    def _tables(self, files: list[File]) -> list[Table]:
        if (path := files[0].on_disk) and is_sqlite_file(path):
            return [stored_ratings(path, self.options)]
        tables = tables_in(files, self.options.separator, self.options.encoding)
        return [self._as_ratings(table) for table in tables]

    def _as_ratings(self, table: Table) -> Table:
        """An answer log becomes a table of ratings. Any other table is taken as it is."""
        if not log_header(table):
            return table
        return logged_ratings(table, self.options, self.monitor.part(0, 0))

    def _choose(self, files: list[File]) -> list[File]:
        pattern = rf"(?!readme|license|_).*{TABLE}|part-\d+"
        groups = group_parts([file for file in files if file.is_named(pattern)])
        self.choices = [str(own[0].path) for own in groups if not own[0].is_named(NETFLIX[1])]
        source = Path(str(self.source)).name or str(self.source)
        if self.options.file is not None:
            if len(chosen := called(files, self.options.file)) != 1:
                wanted = f"“{self.options.file}” for {named('file')}"
                raise DataError(f"{source} has no single file {wanted}: {listed(self.choices)}.")
            return next((own for own in groups if own[0] is chosen[0]), chosen)
        for pattern in NETFLIX:
            parts = [file for file in files if file.is_named(pattern)]
            if len({file.path.parent for file in parts}) == 1:
                return parts
        found = [own for own in groups if own[0].is_named(_STANDARD)]
        if not found:
            found = [own for own in groups if not own[0].is_named(TITLES)] or groups
            found = self._by_header(found)
            if 1 < len(found) <= MOST_FILES_TRIED:
                found = self._likeliest_files(found)
        elif all(_DATE.search(str(own[0].path)) for own in found):  # A folder for each day.
            found = self._by_header(found)
        if not found and len(files) == 1:
            return files
        if not found:
            held = f"only {listed([file.name for file in files])}" if files else "nothing"
            raise DataError(f"{source} has no ratings file. It holds {held}.")
        if len(found) > 1:
            names = listed([str(own[0].path) for own in found])
            raise DataError(
                f"{source} has several possible ratings files: {names}. Set {named('file')}."
            )
        self.joined = not any(found[0] == own for own in groups)
        return found[0]

    def _likeliest_files(self, groups: list[list[File]]) -> list[list[File]]:
        scores = list(map(self._score_of_files, groups))
        if not (best := _best(groups, scores)):
            return [own for own in groups if own[0].is_named(f".*{_PLAIN_TABLE}")] or groups
        if max(scores) == _LACKS_USER:  # Any of them gives the refusal that names the cause.
            return best[:1]
        others = [
            (own, score) for own, score in zip(groups, scores, strict=True) if own not in best
        ]
        self.passed_over = [own[0].name for own, score in others if _matters(own[0].name, score)]
        # A day whose header differs is no less a part of the log, so none is the obvious choice.
        series = _without_numbers(best[0][0])
        return best + [own for own, score in others if score and _without_numbers(own[0]) == series]

    def _by_header(self, groups: list[list[File]]) -> list[list[File]]:
        """Join the text files that are stretches of one log, such as a file for each day.

        views.csv and returns.csv may share a header too, so files named for events stay apart.
        So do those named for a split or a version.
        """
        joined: dict[object, list[File]] = defaultdict(list)
        for own in sorted(groups, key=lambda own: _in_numeric_order(str(own[0].path))):
            self.monitor.check()
            words = _words(str(own[0].plain))
            kinds = {w for w in words if is_event(w.removesuffix("s")) or _APART.fullmatch(w)}
            names = self._column_names(own[0]) if len(groups) > 1 else ()
            joined[(names, own[0].plain.suffix, *sorted(kinds)) if names else own[0].path] += own
        return list(joined.values())

    def _column_names(self, file: File) -> tuple[str, ...]:
        try:
            table, *other_sheets = tables_in([file], self.options.separator, self.options.encoding)
            return () if other_sheets else tuple(find_header(table, self.options).names or ())
        except (DataError, ValueError):  # It may be any file, or a workbook without sheets.
            return ()

    def _score_of_files(self, files: list[File]) -> float:
        try:
            score = max(map(self._score, self._tables(files)), default=0)
        except DataError:
            return 0
        return score and score - 0.1 * files[0].is_named(r".*json.?")  # Often a second copy.

    def _score(self, table: Table) -> float:
        """Say how likely a table is to be the one wanted; 0 if it cannot be read.

        Ratings come before counts and events, and those before bare pairs of a user and an item,
        which may be tags or a wish list.
        """
        if not table.head:
            return 0
        rows, columns = long_form(table, self.options)
        if columns.problem:  # Order lines are the file to name, though they lack the user.
            has_lines = "item" in columns.positions and order_column(columns.header) is not None
            return _LACKS_USER * has_lines
        if rows.unpivoted:
            return 2
        if columns.feedback == Feedback.RATINGS:
            return 5
        return 1 if columns.header.names is None else _NAMED_PAIRS + ("rating" in columns.positions)

    def _choose_sheet(self, tables: list[Table]) -> Table:
        self.sheets = [table.sheet for table in tables if table.sheet is not None]
        name, wanted = self.chosen[0].name, self.options.sheet
        if wanted is not None and self.sheets:
            tables = [table for table in tables if str(table.sheet).lower() == wanted.lower()]
            if not tables:
                raise DataError(f"{name} has no sheet “{wanted}”, only {listed(self.sheets)}.")
        if len(tables) > 1:
            scores = list(map(self._score, tables))
            found = _best(tables, scores)
            if len(found) > 1:
                names = listed([str(table.sheet) for table in found])
                raise DataError(
                    f"{name} has ratings in several sheets: {names}. Set {named('sheet')}."
                )
            self.passed_over += [
                str(table.sheet)
                for table, score in zip(tables, scores, strict=True)
                if score < max(scores) and _matters(str(table.sheet), score)
            ]
            tables = found or tables
        if not tables:
            raise DataError(f"{name} has no sheets.")
        return max(tables, key=lambda table: len(table.head))


def called(files: list[File], name: str) -> list[File]:
    exact = [file for file in files if file.path == PurePosixPath(name)]
    return exact or [file for file in files if file.name.lower() == name.lower()]


def _in_numeric_order(name: str) -> str:
    """Return a key that sorts day-2 before day-10."""
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name)


def _words(name: str) -> list[str]:
    return re.findall(r"[^\W\d_]+", name.lower())


def _without_numbers(file: File) -> str:
    return re.sub(r"\d+", "0", str(file.path))


def _matters(name: str, score: float) -> bool:
    """Whether an unread table has columns for users and items, or is named for returns."""
    return score >= _NAMED_PAIRS or any(is_reversal(w.removesuffix("s")) for w in _words(name))


def _best(candidates: list[T], scores: list[float]) -> list[T]:
    return [each for each, own in zip(candidates, scores, strict=True) if own == max(scores) > 0]


def _dataset_name(path: Path) -> str:
    """ml-1m/ratings.dat is "ml-1m"; survey.csv is "survey"."""
    path = path.resolve()
    stem = path.name if path.is_dir() else Path(re.sub(f"{PACKED}$", "", path.name)).stem
    return path.parent.name or stem if stem.lower() in ("ratings", "u") else stem
