"""Finding the ratings, and the titles that belong to them, in what the person opened."""

import os
import re
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

import pandas as pd

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.reading.columns import find_columns
from recboot_gui.data.reading.files import File, disk_file, files_beside, files_inside
from recboot_gui.data.reading.options import NONE, ReadOptions, Source, named
from recboot_gui.data.reading.report import listed
from recboot_gui.data.reading.table import Table
from recboot_gui.data.reading.text import text_table
from recboot_gui.data.reading.typed import frame_table, parquet_table, workbook_tables
from recboot_gui.system.paths import as_path

_TABLE = r"\.(csv|tsv|tab|txt|dat|data|base|test|inter|xlsx|xlsm|parquet|pq)"
_NETFLIX = (r"combined_data_\d+\.txt", r"mv_\d+\.txt")
_STANDARD = rf"ratings?{_TABLE}|u\.data|.*\.inter"
_HEADERLESS_STANDARD = r"ratings\.dat|u\.data|u[1-5ab]\.(base|test)"
_TITLE_STEMS = "movies?|films?|items?|books?|bx[-_]books|titles|movie_titles|products|anime"
_TITLES = rf"(({_TITLE_STEMS}){_TABLE}|.*\.item)"
_MOST_FILES_TRIED = 20


@dataclass
class Finder:
    """Keeps what it has learnt so far, so that a preview can offer choices after a failure."""

    source: Source
    options: ReadOptions
    stack: ExitStack
    monitor: Monitor = SILENT
    name: str = "Ratings"
    choices: list[str] = field(default_factory=list)
    sheets: list[str] = field(default_factory=list)
    _path: Path | None = None
    _inside: list[File] | None = None
    _chosen: list[File] = field(default_factory=list)

    def ratings_table(self) -> Table:
        if isinstance(self.source, pd.DataFrame):
            return frame_table(self.source)
        if not isinstance(self.source, str | os.PathLike) or not str(self.source):
            raise DataError(f"Ratings come from a path or a DataFrame, not {self.source!r:.60}.")
        self._path = path = as_path(self.source)
        self._inside = files_inside(path, self.stack, self.monitor)
        self._chosen = [disk_file(path)] if self._inside is None else self._choose(self._inside)
        self.name = _dataset_name(path)
        return self._choose_sheet(self._tables(self._chosen))

    @property
    def chosen_file(self) -> str | None:
        """The value of the `file` option that picks the same file again."""
        return str(self._chosen[0].path) if self._inside and len(self._chosen) == 1 else None

    @property
    def has_standard_name(self) -> bool:
        return any(_is_named(file, _HEADERLESS_STANDARD) for file in self._chosen[:1])

    def titles_file(self) -> File | None:
        wanted = self.options.titles
        if wanted is not None:
            inside = _called(self._inside or [], str(wanted))
            return None if wanted == NONE else inside[0] if inside else disk_file(as_path(wanted))
        if self._path is None:
            return None
        ratings = self._chosen[0]
        if self._inside is None or not any(_is_named(file, _TITLES) for file in self._inside):
            # The Netflix Prize keeps its titles one folder above the ratings.
            split = ratings.plain.name.startswith("mv_")
            place = self._path.absolute()
            beside = [place, place.parent] if split else [place] * (self._inside is None)
            near = [file for path in beside for file in files_beside(path, _is_titles_name)]
        else:
            folders = (ratings.path.parent, ratings.path.parent.parent)
            near = [
                file for folder in folders for file in self._inside if file.path.parent == folder
            ]
        fitting = [
            file
            for file in near
            if _is_named(file, _TITLES) and file.name != ratings.name and _belongs(file, ratings)
        ]
        return min(
            fitting, key=lambda file: file.plain.suffix != ratings.plain.suffix, default=None
        )

    def _tables(self, files: list[File]) -> list[Table]:
        return tables_in(files, self.options.separator, self.options.encoding)

    def _choose(self, files: list[File]) -> list[File]:
        tables = [file for file in files if _is_named(file, f"(?!readme|license).*{_TABLE}")]
        self.choices = [str(file.path) for file in tables if not _is_named(file, _NETFLIX[1])]
        source = Path(str(self.source)).name or str(self.source)
        if self.options.file is not None:
            if len(found := _called(files, self.options.file)) != 1:
                wanted = f"“{self.options.file}” for {named('file')}"
                raise DataError(f"{source} has no single file {wanted}: {listed(self.choices)}.")
            return found
        for pattern in _NETFLIX:
            found = [file for file in files if _is_named(file, pattern)]
            if len({file.path.parent for file in found}) == 1:
                return found
        found = [file for file in tables if _is_named(file, _STANDARD)]
        if not found:
            found = [file for file in tables if not _is_named(file, _TITLES)] or tables
            if 1 < len(found) <= _MOST_FILES_TRIED:
                found = [file for file in found if self._holds_ratings(file)] or found
        if not found and len(files) == 1:
            found = files
        if not found:
            held = f"only {listed([file.name for file in files])}" if files else "nothing"
            raise DataError(f"{source} has no ratings file. It holds {held}.")
        if len(found) > 1:
            names = listed([str(file.path) for file in found])
            raise DataError(
                f"{source} has several possible ratings files: {names}. Set {named('file')}."
            )
        return found

    def _holds_ratings(self, file: File) -> bool:
        try:
            return any(map(self._is_ratings_table, self._tables([file])))
        except DataError:
            return False

    def _is_ratings_table(self, table: Table) -> bool:
        return bool(table.head) and not find_columns(table, self.options).problem

    def _choose_sheet(self, tables: list[Table]) -> Table:
        self.sheets = [table.sheet for table in tables if table.sheet is not None]
        name, wanted = self._chosen[0].name, self.options.sheet
        if wanted is not None and self.sheets:
            tables = [table for table in tables if str(table.sheet).lower() == wanted.lower()]
            if not tables:
                raise DataError(f"{name} has no sheet “{wanted}”, only {listed(self.sheets)}.")
        if len(tables) > 1:
            found = list(filter(self._is_ratings_table, tables))
            if len(found) > 1:
                names = listed([str(table.sheet) for table in found])
                raise DataError(
                    f"{name} has ratings in several sheets: {names}. Set {named('sheet')}."
                )
            tables = found or tables
        if not tables:
            raise DataError(f"{name} has no sheets.")
        return max(tables, key=lambda table: len(table.head))


def tables_in(
    files: list[File], separator: str | None, encoding: str | None, for_titles: bool = False
) -> list[Table]:
    """Open a file by its content, whatever its name: one table, or one for each sheet."""
    with files[0].open() as (stream, _):
        magic = stream.read(4)
    if magic == b"PAR1":
        return [parquet_table(files[0])]
    if magic == b"PK\x03\x04":
        if files[0].plain.suffix == ".zip":
            raise DataError(f"{files[0].name} is a zip. Unpack it first.")
        return workbook_tables(files[0])
    return [text_table(files, separator, encoding, for_titles)]


def _is_named(file: File, pattern: str) -> bool:
    return bool(re.fullmatch(pattern, file.plain.name))


def _is_titles_name(name: str) -> bool:
    return bool(re.fullmatch(rf"{_TITLES}(\.gz)?", name.lower()))


def _called(files: list[File], name: str) -> list[File]:
    exact = [file for file in files if file.path == PurePosixPath(name)]
    return exact or [file for file in files if file.name.lower() == name.lower()]


def _belongs(titles: File, ratings: File) -> bool:
    if titles.plain.name == "u.item":
        return ratings.plain.suffix in (".data", ".base", ".test")
    return titles.plain.suffix != ".item" or ratings.plain.name.startswith(titles.plain.stem + ".")


def _dataset_name(path: Path) -> str:
    """ml-1m/ratings.dat is "ml-1m"; survey.csv is "survey"."""
    path = path.resolve()
    stem = path.name if path.is_dir() else Path(path.name.removesuffix(".gz")).stem
    return path.parent.name or stem if stem.lower() in ("ratings", "u") else stem
