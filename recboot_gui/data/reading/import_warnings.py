"""Warnings about data that can be read, but is more often a sign that something was misread.

Each function returns sentences for the report's notes.
"""

from collections.abc import Sequence

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Scale
from recboot_gui.data.reading.cells import Texts, mask, matches
from recboot_gui.data.reading.header import Header
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.report import counted, listed, shortened
from recboot_gui.data.reading.scale import check_markers, sample_of

_MANY_ZEROS = 0.25
_FEW_LIKES = 0.05
_ROWS_TO_TELL = 20
_FEWEST_USERS = 5
_GUEST_IDS = ("-1", "guest", "anonymous", "anon", "unknown", "none", "walk-in", "[deleted]")
_GUEST_RATIO = 5  # Of one user's rows to those of the next busiest.


def about_header(header: Header) -> list[str]:
    """Warn of a first row of 0, 1, 2, which pandas writes above columns that have no names."""
    line, cells = header.rows[0]
    counting = cells == [str(position) for position in range(header.width)]
    if not counting or header.names is not None:
        return []
    return [
        f"Line {line:,} ({', '.join(cells)}) was read as a rating. If it numbers the columns, "
        f"set {named('header')} and the columns."
    ]


def about_values(values: Floats, options: ReadOptions) -> list[str]:
    if options.scale is not None:
        return []
    return check_markers(values) or _about_unrated(values, options)


def _about_unrated(values: Floats, options: ReadOptions) -> list[str]:
    """Warn of a 0 or -1 that may mean “listed but not rated”, as Book-Crossing's 0 does."""
    some = sample_of(values)
    if options.not_rated is not None or some.max() < 5:
        return []
    advice = f"If that means unrated, set {named('not_rated')}."
    if values.min() == -1 and not ((some > -1) & (some < 0)).any():
        return [f"The only negative rating is -1. {advice}"]
    share = float((some == 0).mean())
    if share >= _MANY_ZEROS and some.min() == 0:
        return [f"{share:.0%} of the ratings are 0. {advice}"]
    return []


def about_likes(values: Floats, scale: Scale, options: ReadOptions, highest_at: str) -> list[str]:
    """Warn of very few likes. One 9 among ratings of 1 to 5 puts the threshold above all others."""
    settled = options.like_from is not None or options.scale is not None
    if settled or scale.likes(sample_of(values)).mean() >= _FEW_LIKES:
        return []
    return [
        f"Under {_FEW_LIKES:.0%} of the ratings are likes, because the scale runs from "
        f"{scale.low:g} to {scale.high:g} ({highest_at}) and likes start at {scale.like_from:g}. "
        f"If that is wrong, set {named('scale')} or {named('like_from')}."
    ]


def about_ids(ids: Texts, role: str, n_rows: int) -> list[str]:
    """`ids` are the distinct users or items of `n_rows` ratings."""
    notes = []
    if len(ids) == n_rows >= _ROWS_TO_TELL:
        notes.append(f"No {role} has two ratings. If those ids number the rows, set {named(role)}.")
    if len(rounded := ids.filter(matches(ids, r"^\d([.,]\d+)?E\+\d+$"))):
        notes.append(
            f"A spreadsheet seems to have rounded {role} ids such as “{rounded[0]}”, which may "
            f"have merged different {role}s. Export that column again as text."
        )
    whole = pc.utf8_slice_codeunits(ids.filter(pc.ends_with(ids, ".0")), 0, -2)
    if len(whole) and len(twins := whole.filter(pc.is_in(whole, ids))):
        twin = shortened(twins[0].as_py())
        notes.append(f"“{twin}” and “{twin}.0” count as different {role}s, because ids are text.")
    long = ids.filter(pc.greater(pc.utf8_length(ids), 3))  # Short codes may differ by case alone.
    folded = pc.utf8_lower(pc.utf8_normalize(long, "NFKD"))
    if len(pc.unique(folded)) < len(long):
        counts = pc.value_counts(folded)
        twin = counts.field("values").filter(pc.greater(counts.field("counts"), 1))[0]
        alike = listed(long.filter(pc.equal(folded, twin)).to_pylist(), 2)
        notes.append(f"{alike} count as different {role}s, because they are spelled differently.")
    return notes


def about_guests(ids: Texts, rows: Ints) -> list[str]:
    """Point out an id that may stand for many people, by its name or by its number of `rows`."""
    if len(rows) < _FEWEST_USERS:
        return []
    second, busiest = np.argpartition(rows, -2)[-2:].tolist()
    named_so = mask(pc.is_in(pc.utf8_lower(ids), pa.array(_GUEST_IDS)))
    suspects = np.flatnonzero(named_so).tolist()
    # Where users are numbered from 0, that is someone's id like any other.
    if (zero := ids.index("0").as_py()) >= 0:
        stands_out = zero == busiest and rows[zero] > 2 * rows[second]
        suspects += [zero] * bool(stands_out or ids.index("1").as_py() < 0)
    if rows[busiest] > max(_GUEST_RATIO * rows[second], _ROWS_TO_TELL):
        suspects.append(busiest)
    return [
        f"The user “{shortened(ids[user].as_py())}” has {counted(rows[user], 'row')}, where most "
        f"have about {np.median(rows):,.0f}. If that id stands for guests or many people, remove "
        "its rows."
        for user in dict.fromkeys(suspects)
    ]


def about_encoding(titles: Sequence[str], guess: str | None, option: str) -> list[str]:
    """Name a guessed code page, because a few Western accents can pass for another alphabet."""
    if not guess or guess.startswith("utf"):
        return []
    for title in titles:
        if title.encode(guess, "replace") != title.encode("cp1252", "replace"):
            shown = f"Titles were read as {guess}, a guess. If “{shortened(title)}” is wrong"
            return [f"{shown}, set {named(option)}."]
    return []
