"""Titles, years and genres: from a table of their own, or from columns beside the ratings."""

import html
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from recboot_gui.core.arrays import Ints
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.catalogue import NO_YEAR, Catalogue
from recboot_gui.data.reading.display import split_genres, split_title
from recboot_gui.data.reading.files import File
from recboot_gui.data.reading.finding import tables_in
from recboot_gui.data.reading.names import plain_name, role_of, roles_named
from recboot_gui.data.reading.options import ReadOptions
from recboot_gui.data.reading.report import listed
from recboot_gui.data.reading.rows import DETAILS
from recboot_gui.data.reading.table import MOST_COLUMNS, Block, Table, Texts
from recboot_gui.data.reading.text import text_table

Details = dict[str, list[str]]  # For each of DETAILS that is known, a text per item.

_FLAGGED_GENRES = (
    "unknown Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy "
    "Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"
)
_FIRST_FLAG = 5
_YEAR = re.compile(r"(?<![\d.-])([1-9]\d\d)(?:\.0)?$|\b([12]\d\d\d)\b")
_ENTITY = re.compile(r"&#?\w{2,8};")


@dataclass(frozen=True)
class _Layout:
    table: Table
    ids: list[int]  # The columns that may hold the item's id.
    places: dict[str, int]
    width: int = MOST_COLUMNS
    header_line: int = 0
    genre_flags: bool = False
    spaced_genres: bool = False

    def details(self, block: Block) -> dict[str, Texts]:
        found = {role: block.column(place) for role, place in self.places.items()}
        if self.spaced_genres:
            found["genres"] = pc.replace_substring(found["genres"], " ", "|")
        if self.genre_flags:
            flagged = [
                pc.if_else(pc.equal(block.column(place), "1"), genre, "")
                for place, genre in enumerate(_FLAGGED_GENRES.split(), _FIRST_FLAG)
            ]
            found["genres"] = pc.binary_join_element_wise(*flagged, "|")
        return found


def read_titles(
    file: File, ids: Texts, item_column: str, options: ReadOptions, monitor: Monitor
) -> tuple[Details, str | None, int | None]:
    """Return the details of these items, the file's encoding, and its first ragged line."""
    layout = _layout(file, item_column, options.titles_encoding)
    found: dict[int, Details] = {column: {} for column in layout.ids}
    ragged_line = None
    with closing(layout.table.blocks()) as blocks:
        for block in blocks:
            monitor.report("Reading titles", block.done)
            details = layout.details(block)
            wanted = block.lines > layout.header_line
            if (
                layout.table.separator
                and (ragged := wanted & block.overflowing(layout.width)).any()
            ):
                ragged_line = ragged_line or int(block.lines[ragged.argmax()])
                wanted &= ~ragged
            for column, known in found.items():
                items = _find_ids(block.column(column), ids)
                rows = np.flatnonzero((items >= 0) & wanted)
                for role, texts in details.items():
                    own = known.setdefault(role, [""] * len(ids))
                    for item, text in zip(items[rows], texts.take(rows).to_pylist(), strict=True):
                        own[item] = own[item] or text
    # One edition of goodbooks has both id and book_id, and its ratings use the former.
    best = min(found.values(), key=lambda known: known["title"].count(""))
    if not any(best["title"]):
        examples = listed(ids[:3].to_pylist())
        raise DataError(f"{file.name} has a title for none of the rated items, such as {examples}.")
    return best, layout.table.encoding, ragged_line


def make_catalogue(ids: Sequence[str], details: Details, monitor: Monitor) -> Catalogue:
    if "title" not in details and 2 * sum(map(_looks_like_a_name, ids[:1000])) > len(ids[:1000]):
        details = {**details, "title": list(ids)}
    if not details:
        return Catalogue.untitled(ids)
    filed, dates, genres = (details.get(role, [""] * len(ids)) for role in DETAILS)
    titles, years = [], np.full(len(ids), NO_YEAR, np.int16)
    for item, text in enumerate(filed):
        monitor.check()
        title, year = split_title(_ENTITY.sub(lambda entity: html.unescape(entity[0]), text))
        if year == NO_YEAR and (dated := _YEAR.search(dates[item])):
            year = int(dated[1] or dated[2])
        titles.append(title)
        years[item] = year
    split = {text: split_genres(text) for text in set(genres)}
    return Catalogue(tuple(ids), tuple(titles), years, tuple(split[text] for text in genres))


def _find_ids(texts: Texts, ids: Texts) -> Ints:
    """Return each text's place among the ids, or -1. One of the files may write 12 as 12.0."""
    whole = [pc.replace_substring_regex(side, r"^(\d+)\.0$", r"\1") for side in (texts, ids)]
    places: Ints = (
        pc.coalesce(pc.index_in(texts, ids), pc.index_in(*whole)).fill_null(-1).to_numpy()
    )
    return places


def _looks_like_a_name(item_id: str) -> bool:
    return " " in item_id or (len(item_id) > 1 and item_id.isalpha())


def _layout(file: File, item_column: str, encoding: str | None) -> _Layout:
    if file.plain.name == "u.item":
        table = text_table([file], "|", encoding, for_titles=True)
        return _Layout(table, [0], {"title": 1}, genre_flags=True)
    tables = [table for table in tables_in([file], None, encoding, for_titles=True) if table.head]
    if not tables:
        raise DataError(f"{file.name} is empty.")
    for table in tables:
        for line, names in [(0, table.names)] if table.names else table.head[:30]:
            if layout := _named_layout(table, line, names, item_column):
                return layout
    table = tables[0]
    cells = table.head[len(table.head) // 2].cells
    if table.names or len(cells) < 2 or role_of(table.head[0].cells[0]):
        columns = listed(table.names or table.head[0].cells)
        raise DataError(f"{file.name} needs a column of item ids and one of titles, not {columns}.")
    if len(cells) > 2 and re.fullmatch(r"\d{4}|NULL", cells[1]) and table.separator == ",":
        # The Netflix Prize: id,year,title, with unquoted commas in the title.
        table = text_table([file], ",", table.encoding, for_titles=True, most_cells=3)
        return _Layout(table, [0], {"year": 1, "title": 2})
    third = "year" if len(cells) > 2 and cells[2].isdigit() else "genres"
    ((width, _),) = Counter(len(row.cells) for row in table.head).most_common(1)
    return _Layout(table, [0], {"title": 1, third: 2}, width)


def _named_layout(table: Table, line: int, names: list[str], item_column: str) -> _Layout | None:
    plain = [plain_name(name) for name in names]
    items = [place for place, name in enumerate(names) if role_of(name) == "item"]
    ids = [place for place, name in enumerate(plain) if name and name == plain_name(item_column)]
    ids += [place for place, name in enumerate(plain) if name == "id"] + items
    places = {role: found[0] for role, found in roles_named(names).items() if role in DETAILS}
    if not ids:
        return None
    others = [place for place, name in enumerate(plain) if name == "name"]
    others += [place for place in items if place != ids[0] and not plain[place].endswith("id")]
    if "title" not in places and not others:
        return None
    places.setdefault("title", others[0] if others else 0)
    spaced = "genres" in places and names[places["genres"]].endswith(":token_seq")
    return _Layout(
        table, list(dict.fromkeys(ids))[:4], places, len(names), line, spaced_genres=spaced
    )
