"""Where a table tells the time in several columns: the fullest one, or a date with a clock."""

import re

from recboot_gui.data.reading.names import plain_name, role_of
from recboot_gui.data.reading.roles import Columns

_DATE_ALONE = re.compile(r"(?!\d{9})[^:]*([ T]00:00:00(\.0+)?)?")  # A typed date may add midnight.
_CLOCK = re.compile(r"(?i)\d\d?:\d\d(:\d\d([.,]\d+)?)? ?([ap]\.?m\.?)?")
_CLOCK_NAMES = ("hour", "timeofday", "clock", "ratingtime", "reviewtime")


def find_times(columns: Columns, is_open: bool) -> None:
    """Complete a time column of dates alone or clocks alone. If `is_open`, it may be swapped."""
    header, positions = columns.header, columns.positions

    def holds(pattern: re.Pattern[str], column: int) -> bool:
        return all(pattern.fullmatch(cell[:100]) for cell in header.cells(column))

    if (chosen := positions.get("time")) is None:
        return
    others = [
        column
        for column in columns.unassigned()
        if role_of(header.labels[column]) == "time"
        or plain_name(header.labels[column]) in _CLOCK_NAMES
    ]
    clocks = [k for k in (chosen, *others) if holds(_CLOCK, k)]
    dates = [k for k in (chosen, *others) if holds(_DATE_ALONE, k)]
    full = [k for k in others if k not in dates and header.holds_times(k)]
    if chosen not in clocks + dates or not header.cells(chosen):
        return
    if full and is_open:
        positions["time"] = full[0]
    elif clocks and dates:
        positions["time"], positions["clock"] = dates[0], clocks[0]
