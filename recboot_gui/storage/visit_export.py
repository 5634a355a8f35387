"""Write visits as an answer log."""

import codecs
from collections.abc import Iterable
from pathlib import Path

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.visits.answer_log import HEADER, log_rows
from recboot_gui.data.visits.store import is_sqlite_file
from recboot_gui.data.visits.visit import Visit
from recboot_gui.storage.atomic import atomic_write
from recboot_gui.storage.spreadsheet import table_text


def export_visits(visits: Iterable[Visit], path: Path, monitor: Monitor = SILENT) -> None:
    if path.is_file() and is_sqlite_file(path):
        raise DataError(
            f"{path} is a database, which an export would destroy. Choose another name."
        )
    with atomic_write(path) as file:
        # Excel reads accents only after a byte-order mark.
        file.write(codecs.BOM_UTF8 + table_text([HEADER]).encode())
        for visit in visits:
            monitor.check()
            file.write(table_text(log_rows(visit)).encode(errors="replace"))
