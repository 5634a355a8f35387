"""A list of items from a file: ids or titles, one to a row."""

from collections import defaultdict

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.reading.cleaning import split_title
from recboot_gui.data.reading.files import check_limit, disk_file
from recboot_gui.data.reading.formats import side_tables_in
from recboot_gui.data.reading.names import plain_name, roles_named
from recboot_gui.data.reading.options import AnyPath
from recboot_gui.data.reading.report import ItemList, listed
from recboot_gui.data.reading.table import Scan, Table
from recboot_gui.data.search import plain
from recboot_gui.system.paths import as_path

_NO_SEPARATOR = "\x1e"
_MOST_COLUMNS = 30


def read_list(path: AnyPath, catalogue: Catalogue) -> ItemList:
    """Match the file's whole lines, and each of its columns, and take what finds most items."""
    file = disk_file(as_path(path))
    tables = side_tables_in(file, _NO_SEPARATOR)
    if tables and tables[0].separator:
        tables += side_tables_in(file)
    columns = [column for table in tables for column in _columns(table)]
    if not any(columns):
        return ItemList((), ())
    by_title = defaultdict(list)
    for item, title in enumerate(catalogue.titles):
        for name in {_key(title), _key(catalogue.label(item))} - {""}:
            by_title[name].append(item)

    def find(text: str) -> list[int]:
        for item_id in (text, text.removesuffix(".0")):
            if (item := catalogue.find(item_id, with_new=True)) is not None:
                return [item]
        title, year = split_title(text)
        return by_title.get(_key(f"{title} {year or ''}")) or by_title.get(_key(text), [])

    readings = ({text: find(text) for text in column} for column in columns)
    best = max(readings, key=lambda found: (sum(map(bool, found.values())), -len(found)))
    if not any(best.values()):
        raise DataError(f"{file.name} names no item by its id or title: {listed(list(best), 3)}.")
    items = {item for own in best.values() for item in own}
    return ItemList(tuple(sorted(items)), tuple(text for text, own in best.items() if not own))


def _columns(table: Table) -> list[list[str]]:
    """Return the columns that may list items: those named so, or else all."""
    top = table.top()  # Further down a plain list, "Show" or "Game" is a title.
    headers = (
        (line, _item_columns(names))
        for line, names in top
        if line <= top[0].line or _is_header(names)
    )
    line, positions = next((header for header in headers if header[1]), (0, []))
    width = min(max(len(row.cells) for row in table.head), _MOST_COLUMNS)
    columns: dict[int, list[str]] = {position: [] for position in positions or range(width)}
    rows = 0
    for block in table.read(SILENT, Scan(one_line=table.separator == _NO_SEPARATOR)):
        rows += len(block.lines)
        check_limit(rows, limits.MAX_LISTED_ITEMS, f"The list {table.name} has", "rows")
        for position, texts in columns.items():
            cells = block.text(position).filter(block.lines > line).to_pylist()
            texts += [cell for cell in cells if cell and not cell.startswith("# ")]
    return list(columns.values())


def _is_header(cells: list[str]) -> bool:
    return len(cells) > 1 and not any(map(str.isdigit, "".join(cells)))


def _item_columns(names: list[str]) -> list[int]:
    roles, ids = roles_named(names), [k for k, name in enumerate(names) if plain_name(name) == "id"]
    return roles.get("item", []) + ids + roles.get("title", [])


def _key(title: str) -> str:
    return " ".join(plain(title).split())
