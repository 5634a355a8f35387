"""Reading ratings from files, folders, archives and data frames.

pandas and pyarrow take half a second to load, so they are imported on the first read.
"""

import warnings
from dataclasses import fields
from typing import Any

from recboot_gui.core.errors import SettingError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.reading.options import NONE, ReadOptions, Source
from recboot_gui.data.reading.report import Preview, ReadReport, ReadWarning

__all__ = [
    "NONE",
    "Preview",
    "ReadOptions",
    "ReadReport",
    "ReadWarning",
    "import_ratings",
    "preview",
    "read_ratings",
]

_GUESS_ALL = ReadOptions()


def read_ratings(source: Source, **options: Any) -> Ratings:
    """Read a file, folder, zip, gz or DataFrame. The keywords are the fields of `ReadOptions`.

    Bad input raises `DataError`; rows that were left out are summed up in a `ReadWarning`.
    """
    known = [field.name for field in fields(ReadOptions)]
    if unknown := sorted(options.keys() - known):
        raise SettingError(f"There is no option {unknown[0]}. The options are {', '.join(known)}.")
    ratings, report = import_ratings(source, ReadOptions(**options))
    if report.needs_attention:
        warnings.warn(report.summary(), ReadWarning, stacklevel=2)
    return ratings


def import_ratings(
    source: Source, options: ReadOptions = _GUESS_ALL, monitor: Monitor = SILENT
) -> tuple[Ratings, ReadReport]:
    """Read ratings, and account for every row."""
    monitor.report("Opening")
    from recboot_gui.data.reading.importing import read_all

    return read_all(source, options, monitor)


def preview(source: Source, options: ReadOptions = _GUESS_ALL) -> Preview:
    """Show how the start of a source would be read. Bad input is the result's `problem`."""
    from recboot_gui.data.reading.importing import read_start

    return read_start(source, options)
