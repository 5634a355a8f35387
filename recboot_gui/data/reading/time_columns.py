"""Where a table tells the time in several columns: the fullest one, or a date with a clock."""

import re

from recboot_gui.data.reading.header import Header
from recboot_gui.data.reading.names import plain_name, role_of
from recboot_gui.data.reading.roles import Columns

_DATE_ALONE = re.compile(r"(?!\d{9})[^:]*([ T]00:00:00(\.0+)?)?")  # A typed date may add midnight.
_CLOCK = re.compile(r"(?i)\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)?")
_HOUR = re.compile(r"[01]?\d|2[0-3]")
_CLOCK_NAMES = ("hour", "timeofday", "clock", "ratingtime", "reviewtime")


def holds_clocks(header: Header, column: int) -> bool:
    cells = header.cells(column)
    if plain_name(header.labels[column]) == "hour" and all(map(_HOUR.fullmatch, cells)):
        return True
    return all(_CLOCK.fullmatch(cell[:100]) for cell in cells)


def find_times(columns: Columns, is_open: bool) -> None:
    """Complete a time column of dates alone or clocks alone. If `is_open`, it may be swapped."""
    header, positions = columns.header, columns.positions

    def holds_dates(column: int) -> bool:
        alone = all(_DATE_ALONE.fullmatch(cell[:100]) for cell in header.cells(column))
        return alone and not (header.cells(column) and holds_clocks(header, column))

    if (chosen := positions.get("time")) is None:
        return
    others = [
        column
        for column in columns.unassigned()
        if role_of(header.labels[column]) == "time"
        or plain_name(header.labels[column]) in _CLOCK_NAMES
    ]
    clocks = [k for k in (chosen, *others) if holds_clocks(header, k)]
    dates = [k for k in (chosen, *others) if holds_dates(k)]
    full = [k for k in others if k not in dates and header.holds_times(k)]
    if chosen not in clocks + dates or not header.cells(chosen):
        return
    if full and is_open:
        positions["time"] = full[0]
    elif clocks and dates:
        positions["time"], positions["clock"] = dates[0], clocks[0]
