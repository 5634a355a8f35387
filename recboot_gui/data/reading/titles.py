"""The table of items: titles, years, genres, creators, tags and the names of pictures."""

import re
from collections import Counter
from contextlib import closing
from dataclasses import dataclass, field, replace

import numpy as np
import pyarrow.compute as pc

from recboot_gui.core import limits
from recboot_gui.core.arrays import Bools
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading.files import File
from recboot_gui.data.reading.heading import is_number
from recboot_gui.data.reading.names import plain_name, role_of, roles_named
from recboot_gui.data.reading.non_ratings import comments
from recboot_gui.data.reading.opening import tables_in
from recboot_gui.data.reading.report import listed, mended_note
from recboot_gui.data.reading.roles import DETAILS
from recboot_gui.data.reading.table import (
    Block,
    Splitting,
    Table,
    Texts,
    find_ids,
    is_empty,
    matches,
)
from recboot_gui.data.reading.text import text_table

Details = dict[str, list[str]]  # For each of DETAILS that is known, a text per item.

_FLAGGED_GENRES = (
    "unknown Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy "
    "Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"
)
_FIRST_FLAG = 5
_WORDS = ("title", "genres", "creator", "tags")


@dataclass
class ItemTable:
    """The details of the rated items, followed by those of the new ones."""

    details: Details
    new_ids: list[str] = field(default_factory=list)
    labels: dict[str, str] = field(default_factory=dict)  # Each role's column name.
    encoding: str | None = None
    ragged_line: int | None = None  # The first row with too many cells that could not be mended.
    notes: dict[str, str] = field(default_factory=dict)  # The first of each kind.
    described: int = 0  # Rated items.
    joins_lines: bool = False  # Some cell goes on in the next line.
    hides_rows: bool = False  # A title holds what looks like rows.


@dataclass(frozen=True)
class _Layout:
    table: Table
    ids: list[int]  # The columns that may hold the item's id.
    places: dict[str, int]
    width: int = 0  # 0: rows may have any.
    header_line: int = 0
    names: list[str] = field(default_factory=list)
    genre_flags: bool = False
    unquoted: bool = False  # The format has separators in titles.

    def details(self, block: Block) -> dict[str, Texts]:
        found = {role: block.column(place) for role, place in self.places.items()}
        if self.genre_flags:
            flagged = [
                pc.if_else(pc.equal(block.column(place), "1"), genre, "")
                for place, genre in enumerate(_FLAGGED_GENRES.split(), _FIRST_FLAG)
            ]
            found["genres"] = pc.binary_join_element_wise(*flagged, "|")
        return found

    def splitting(self) -> Splitting:
        """Extra cells go to the last column of words, if only numbers follow it."""
        words = sorted(place for role, place in self.places.items() if role in _WORDS)
        rows = [row.cells for row in self.table.head if row.line > self.header_line]
        after = (
            cell for cells in rows if len(cells) == self.width for cell in cells[words[-1] + 1 :]
        )
        at_end = words and all(is_number(cell) for cell in after if cell)
        return Splitting(False, self.width, tuple(words), words[-1] if at_end else None)


def read_titles(
    file: File, ids: Texts, item_column: str, key: str, encoding: str | None, monitor: Monitor
) -> ItemTable:
    """Return the details of these items. A column named `key` comes along under "key"."""
    layout = _layout(file, item_column, encoding)
    plain = list(map(plain_name, layout.names))
    if key in plain and key not in ("", plain_name(item_column)):
        layout.places["key"] = plain.index(key)
    how = layout.splitting()
    found = _scan(layout, how, ids, monitor)
    if found.joins_lines and layout.table.resplit:  # Two stray quotes may have paired up.
        by_line = _scan(layout, how._replace(one_line=True), ids, monitor.part(1, 1))
        found = by_line if found.hides_rows or by_line.described > found.described else found
    if not found.described:
        examples = listed(ids[:3].to_pylist())
        raise DataError(f"{file.name} describes none of the rated items, such as {examples}.")
    labels = {role: layout.names[place] for role, place in layout.places.items() if layout.names}
    return replace(found, labels=labels, encoding=layout.table.encoding)


def _scan(layout: _Layout, how: Splitting, ids: Texts, monitor: Monitor) -> ItemTable:
    """One edition of goodbooks has both id and book_id, and its ratings use the former."""
    found = {column: ItemTable({}) for column in layout.ids}
    new: dict[int, dict[str, None]] = {column: {} for column in layout.ids}
    separator = layout.table.separator
    with closing(layout.table.read(monitor, how)) as blocks:
        for block in blocks:
            details = layout.details(block)
            wanted = (block.lines > layout.header_line) & ~comments(block.column(0))
            ragged = wanted & bool(separator and layout.width)
            ragged &= block.overflowing(layout.width)
            wanted &= ~ragged & ~np.all([is_empty(texts) for texts in details.values()], axis=0)
            for column, known in found.items():
                _add(known, new[column], block.column(column), wanted, details, ids)
                if ragged.any():
                    known.ragged_line = known.ragged_line or int(block.lines[ragged.argmax()])
                if block.mended and not layout.unquoted:
                    known.notes.setdefault("mended", mended_note(block))
                known.joins_lines |= block.joins_lines
                if block.joins_lines and separator and "title" in details:
                    pattern = rf"\n[^\n]*{re.escape(separator)}\S"
                    known.hides_rows |= bool(matches(details["title"], pattern).any())
    for column, known in found.items():
        known.new_ids = list(new[column])
        rated = zip(*(texts[: len(ids)] for texts in known.details.values()), strict=True)
        known.described = sum(map(any, rated))
    return max(found.values(), key=lambda known: known.described)


def _add(
    known: ItemTable,
    new: dict[str, None],
    own_ids: Texts,
    wanted: Bools,
    details: dict[str, Texts],
    ids: Texts,
) -> None:
    items = find_ids(own_ids, ids)
    rated, fresh = np.flatnonzero(wanted & (items >= 0)), []
    unrated = np.flatnonzero(wanted & (items < 0) & ~is_empty(own_ids))
    for row, item_id in zip(unrated.tolist(), own_ids.take(unrated).to_pylist(), strict=True):
        if len(new) == limits.MAX_NEW_ITEMS:
            known.notes["new"] = f"Only the first {len(new):,} items that nobody rated were kept."
            break
        if item_id not in new:
            new[item_id] = None
            fresh.append(row)
    for role, texts in details.items():
        own = known.details.setdefault(role, [""] * len(ids))
        for item, text in zip(items[rated].tolist(), texts.take(rated).to_pylist(), strict=True):
            own[item] = own[item] or text
        own += texts.take(np.array(fresh, np.intp)).to_pylist()


def _layout(file: File, item_column: str, encoding: str | None) -> _Layout:
    if file.plain.name == "u.item":
        table = text_table([file], "|", encoding, for_titles=True)
        return _Layout(table, [0], {"title": 1}, genre_flags=True)
    tables = [table for table in tables_in([file], None, encoding, for_titles=True) if table.head]
    if not tables:
        raise DataError(f"{file.name} is empty.")
    for table in tables:
        for line, names in table.top():
            if layout := _named_layout(table, line, names, item_column):
                return layout
    table = tables[0]
    cells = table.head[len(table.head) // 2].cells
    if table.names or len(cells) < 2 or role_of(table.head[0].cells[0]):
        columns = listed(table.names or table.head[0].cells)
        raise DataError(f"{file.name} needs a column of item ids and one of titles, not {columns}.")
    ((width, _),) = Counter(len(row.cells) for row in table.head).most_common(1)
    if len(cells) > 2 and re.fullmatch(r"\d{4}|NULL", cells[1]) and table.separator == ",":
        return _Layout(table, [0], {"year": 1, "title": 2}, 3, unquoted=True)  # The Netflix Prize.
    third = {"year" if cells[2].isdigit() else "genres": 2} if min(width, len(cells)) > 2 else {}
    return _Layout(table, [0], {"title": 1, **third}, width)


def _named_layout(table: Table, line: int, names: list[str], item_column: str) -> _Layout | None:
    plain, column = [plain_name(name) for name in names], plain_name(item_column)
    items = [place for place, name in enumerate(names) if role_of(name, wide=False) == "item"]
    ids = [place for place, name in enumerate(plain) if name and name == column]
    ids += [place for place, name in enumerate(plain) if name == "id"] + items
    ids += roles_named(names).get("item", [])
    if not ids:
        return None
    places = {role: found[0] for role, found in roles_named(names).items() if role in DETAILS}
    stems = (column.removesuffix("id"), plain[ids[0]].removesuffix("id"))
    alike = ["name", *(stem + ending for stem in stems for ending in ("name", "title", ""))]
    others = [plain.index(name) for name in alike if name and name in plain]
    others += [place for place in items if not plain[place].endswith("id")]
    others += [place for place, name in enumerate(plain) if name in ("description", "prodname")]
    if others := [place for place in others if place != ids[0]]:
        places.setdefault("title", others[0])
    if places.get("creator") in (ids[0], places.get("title")):
        places.pop("creator", None)
    if not places:
        return None
    return _Layout(table, list(dict.fromkeys(ids))[:4], places, len(names), line, names)
