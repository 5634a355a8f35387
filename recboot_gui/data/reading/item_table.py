"""The table of items: titles, years, genres, creators, tags, links and the names of pictures."""

import re
from collections import Counter
from dataclasses import dataclass, field

import pyarrow.compute as pc

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.reading.cells import Texts, without_nulls
from recboot_gui.data.reading.files import File
from recboot_gui.data.reading.formats import side_tables_in
from recboot_gui.data.reading.header import is_number
from recboot_gui.data.reading.lookup import Lookup, look_up
from recboot_gui.data.reading.names import plain_name, role_of, roles_named
from recboot_gui.data.reading.report import column_roles, listed
from recboot_gui.data.reading.roles import DETAILS
from recboot_gui.data.reading.table import Block, Scan, Table
from recboot_gui.data.reading.text import text_table

# MovieLens 100K has a column of 0 or 1 for each of these, from position _FIRST_FLAG on.
_FLAGGED_GENRES = (
    "unknown Action Adventure Animation Children's Comedy Crime Documentary Drama Fantasy "
    "Film-Noir Horror Musical Mystery Romance Sci-Fi Thriller War Western"
)
_FIRST_FLAG = 5
_WORDS = ("title", "genres", "creator", "tags")


@dataclass(frozen=True)
class ItemTable:
    """A table of items, and which of its columns holds what."""

    table: Table
    ids: list[int]  # The columns that may hold the item's id.
    positions: dict[str, int]  # By role.
    width: int = 0  # With 0, rows may have any number of cells.
    header_line: int = 0
    names: list[str] = field(default_factory=list)
    genre_flags: bool = False
    unquoted: bool = False  # The format has separators in titles, so repairs deserve no note.

    def read(self, ids: Texts, monitor: Monitor) -> Lookup:
        """Return the details of these items, and of those that nobody has rated.

        Of several columns of ids, the one that finds most items is used. One edition of goodbooks
        has both id and book_id, and its ratings use the former.
        """
        scan = self._scan()
        found = self._best(ids, scan, monitor)
        if found.joins_lines:  # Two stray quotes may have paired up around whole rows.
            by_line = self._best(ids, scan._replace(one_line=True), monitor.part(1, 1))
            row = re.compile(rf"\n[^\n]*{re.escape(self.table.separator or '')}\S")
            hides_rows = any(map(row.search, found.details.get("title", ())))
            found = by_line if hides_rows or by_line.n_found > found.n_found else found
        if not found.n_found:
            raise DataError(
                f"{self.table.name} describes none of the rated items, such as "
                f"{listed(ids[:3].to_pylist())}."
            )
        if self.unquoted:
            found.notes.pop("repaired", None)
        return found

    def described(self) -> list[str]:
        """Say, for the report, what each column was read as."""
        roles = {position: role for role, position in self.positions.items()}
        roles |= dict.fromkeys(self.ids, "item")
        columns = [(name, roles.get(position, "")) for position, name in enumerate(self.names)]
        return [column_roles(self.table.name, columns)] if columns else []

    def _best(self, ids: Texts, scan: Scan, monitor: Monitor) -> Lookup:
        table, line, most_new = self.table, self.header_line, limits.MAX_NEW_ITEMS
        lookups = (
            look_up(ids, table, line, key, self._details, scan, monitor, most_new)
            for key in self.ids
        )
        return max(lookups, key=lambda found: found.n_found)

    def _details(self, block: Block) -> dict[str, Texts]:
        found = {
            role: without_nulls(block.column(position)) for role, position in self.positions.items()
        }
        if self.genre_flags:
            flagged = [
                pc.if_else(pc.equal(block.text(position), "1"), genre, "")
                for position, genre in enumerate(_FLAGGED_GENRES.split(), _FIRST_FLAG)
            ]
            found["genres"] = pc.binary_join_element_wise(*flagged, "|")
        return found

    def _scan(self) -> Scan:
        """A row's extra cells go to the last column of words, if only numbers follow it."""
        words = sorted(position for role, position in self.positions.items() if role in _WORDS)
        rows = [row.cells for row in self.table.head if row.line > self.header_line]
        after = (
            cell for cells in rows if len(cells) == self.width for cell in cells[words[-1] + 1 :]
        )
        at_end = words and all(is_number(cell) for cell in after if cell)
        return Scan(width=self.width, prose=tuple(words), rest=words[-1] if at_end else None)


def open_item_table(file: File, item_column: str, encoding: str | None) -> ItemTable:
    """Find the columns by their names, or else as the published sets without a header have them.

    `item_column` is the name of the items' column in the ratings.
    """
    if file.plain.name == "u.item":
        table = text_table(file, "|", encoding, side_table=True)
        return ItemTable(table, [0], {"title": 1}, genre_flags=True)
    tables = side_tables_in(file, encoding=encoding)
    if not tables:
        raise DataError(f"{file.name} is empty.")
    for table in tables:
        for line, names in table.top():
            if layout := _by_names(table, line, names, item_column):
                return layout
    table = tables[0]
    cells = table.head[len(table.head) // 2].cells
    if table.names or len(cells) < 2 or role_of(table.head[0].cells[0]):
        columns = listed(table.names or table.head[0].cells)
        raise DataError(f"{file.name} needs a column of item ids and one of titles, not {columns}.")
    ((width, _),) = Counter(len(row.cells) for row in table.head).most_common(1)
    if len(cells) > 2 and re.fullmatch(r"\d{4}|NULL", cells[1]) and table.separator == ",":
        return ItemTable(
            table, [0], {"year": 1, "title": 2}, 3, unquoted=True
        )  # The Netflix Prize.
    third = {"year" if cells[2].isdigit() else "genres": 2} if min(width, len(cells)) > 2 else {}
    return ItemTable(table, [0], {"title": 1, **third}, width)


def _by_names(table: Table, line: int, names: list[str], item_column: str) -> ItemTable | None:
    plain, column = [plain_name(name) for name in names], plain_name(item_column)
    items = [position for position, name in enumerate(names) if role_of(name, wide=False) == "item"]
    ids = [position for position, name in enumerate(plain) if name and name == column]
    ids += [position for position, name in enumerate(plain) if name == "id"] + items
    ids += roles_named(names).get("item", [])
    if not ids:
        return None
    positions = {role: found[0] for role, found in roles_named(names).items() if role in DETAILS}
    stems = (column.removesuffix("id"), plain[ids[0]].removesuffix("id"))
    alike = ["name", *(stem + ending for stem in stems for ending in ("name", "title", ""))]
    others = [plain.index(name) for name in alike if name and name in plain]
    others += [position for position in items if not plain[position].endswith("id")]
    others += [
        position for position, name in enumerate(plain) if name in ("description", "prodname")
    ]
    if others := [position for position in others if position != ids[0]]:
        positions.setdefault("title", others[0])
    if positions.get("creator") in (ids[0], positions.get("title")):
        positions.pop("creator", None)
    if not positions:
        return None
    return ItemTable(table, list(dict.fromkeys(ids))[:4], positions, len(names), line, names)
