"""Reading ratings from files, folders, archives and data frames.

`finding` and `formats` turn any source into a `Table` of typed columns (`table`, `cells`).
`columns` gives them roles, `rows` validates the rows and keeps account of the rejected ones,
`aggregation` merges repeats, and `metadata` builds the catalogue. `importing` runs these steps,
and `previewing` runs them on a source's first rows.

pandas and pyarrow take half a second to load, so they are imported on the first read.
"""

import warnings
from dataclasses import fields
from typing import TYPE_CHECKING, Any

from recboot_gui.core.errors import SettingError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.reading.options import NONE, AnyPath, ReadOptions, Source
from recboot_gui.data.reading.report import ItemList, Preview, ReadReport, ReadWarning

if TYPE_CHECKING:
    from recboot_gui.data.reading.update import Update

__all__ = [
    "NONE",
    "ItemList",
    "Preview",
    "ReadOptions",
    "ReadReport",
    "ReadWarning",
    "import_ratings",
    "preview",
    "read_item_list",
    "read_ratings",
]

_GUESS_ALL = ReadOptions()


def read_ratings(source: Source, **options: Any) -> Ratings:
    """Read a file, folder, archive or DataFrame. The keywords are the fields of `ReadOptions`.

    Bad input raises `DataError`; what was guessed or left out is summed up in a `ReadWarning`.
    """
    known = [field.name for field in fields(ReadOptions)]
    if unknown := sorted(options.keys() - known):
        raise SettingError(f"There is no option {unknown[0]}. The options are {', '.join(known)}.")
    ratings, report = import_ratings(source, ReadOptions(**options))
    if report.needs_attention:
        warnings.warn(report.summary(), ReadWarning, stacklevel=2)
    return ratings


def import_ratings(
    source: Source,
    options: ReadOptions = _GUESS_ALL,
    monitor: Monitor = SILENT,
    update: "Update | None" = None,
) -> tuple[Ratings, ReadReport]:
    """Read ratings, and account for every row. An `update` brings a project's earlier ones."""
    monitor.report("Opening")
    from recboot_gui.data.reading.importing import read_all

    return read_all(source, options, monitor, update)


def read_item_list(path: AnyPath, catalogue: Catalogue) -> ItemList:
    """Read ids or titles, one to a row. A title without a year stands for all its namesakes."""
    from recboot_gui.data.reading.item_lists import read_list

    return read_list(path, catalogue)


def preview(source: Source, options: ReadOptions = _GUESS_ALL) -> Preview:
    """Show how the start of a source would be read. Bad input is the result's `problem`."""
    from recboot_gui.data.reading.previewing import read_preview

    return read_preview(source, options)
