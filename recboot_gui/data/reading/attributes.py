"""What is known about users: from a table of their own, or from columns beside the ratings."""

import re
from bisect import bisect_right
from collections import Counter
from contextlib import suppress

import numpy as np

from recboot_gui.core import limits
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.ratings import Attribute
from recboot_gui.data.reading.cells import Texts
from recboot_gui.data.reading.cleaning import tidy
from recboot_gui.data.reading.files import File, check_limit
from recboot_gui.data.reading.formats import side_tables_in
from recboot_gui.data.reading.header import is_number
from recboot_gui.data.reading.lookup import Details, look_up
from recboot_gui.data.reading.names import USER_ATTRIBUTES, plain_name, roles_named, undecorated
from recboot_gui.data.reading.rejected_rows import SPREADSHEET_ERROR
from recboot_gui.data.reading.report import listed, shortened
from recboot_gui.data.reading.table import Block, Scan, Table

# The bands of MovieLens 1M, which names each by its lowest age.
_AGE_FROM = (18, 25, 35, 45, 50, 56)
_AGES = ("Under 18", "18-24", "25-34", "35-44", "45-49", "50-55", "56+")
_OLDEST = 110
_OCCUPATIONS = (
    "other, academic or educator, artist, clerical or admin, college student, customer service, "
    "doctor or health care, executive or manager, farmer, homemaker, school student, lawyer, "
    "programmer, retired, sales or marketing, scientist, self-employed, technician or engineer, "
    "trade or craft, unemployed, writer"
)
_MOVIELENS = {
    "::": ["user", "gender", "age", "occupation", "zip"],
    "|": ["user", "age", "gender", "occupation", "zip"],
}
# Columns that identify one person or moment, and so cannot sort users into groups.
_PRIVATE = re.compile(
    r"(zip|post|postal)(code)?|.*(mail|phone|address|password|timestamp|birthday)|(first|last|full"
    r"|user|nick|sur)?name|index|unnamed\d*|id|"
)
_MISSING = {"", "na", "n/a", "nan", "null", "undefined", "(not set)", "unknown", "?", "-", "\\n"}
_LONGEST_VALUE = 60


def read_user_table(file: File, ids: Texts, user_column: str, monitor: Monitor) -> Details:
    """Return the columns of a table of users, for these users."""
    tables = side_tables_in(file)
    for table in tables:
        if layout := _layout(table, user_column):
            break
    else:
        if tables and all(map(is_number, tables[0].head[0].cells)):
            return {}  # Such as MovieTweetings' list of accounts.
        raise DataError(f"{file.name} has no header that names a user column.")
    line, names, key = layout
    positions = {
        name: position
        for position, name in enumerate(names)
        if position != key and not _PRIVATE.fullmatch(plain_name(name))
    }
    check_limit(len(positions), limits.MAX_ATTRIBUTES, f"{file.name} has", "attributes")

    def columns(block: Block) -> dict[str, Texts]:
        return {name: block.text(position) for name, position in positions.items()}

    found = look_up(ids, table, line, key, columns, Scan(width=len(names)), monitor)
    if positions and not found.n_found:
        examples = listed(ids[:3].to_pylist())
        raise DataError(f"{file.name} describes none of the users, such as {examples}.")
    if {*_MOVIELENS["::"][1:-1]} <= {*map(plain_name, positions)} and "zip" in " ".join(names):
        coded = dict(enumerate(_OCCUPATIONS.split(", ")))
        name = next(name for name in positions if plain_name(name) == "occupation")
        with suppress(KeyError, ValueError):
            found.details[name] = [text and coded[int(text)] for text in found.details[name]]
    return found.details


def make_attributes(columns: Details) -> tuple[tuple[Attribute, ...], list[str]]:
    """Return the columns that sort users into groups, and the names of those with too many."""
    attributes: dict[str, Attribute] = {}
    too_varied = []
    for column, texts in columns.items():
        name, counts = shortened(tidy(undecorated(column)), _LONGEST_VALUE), Counter(texts)
        is_age = plain_name(name) in ("age", "年龄")
        first: dict[str, str] = {}  # The commonest spelling of each value.
        shown = {}
        for text, _ in counts.most_common():
            if value := _value(text, is_age):
                shown[text] = first.setdefault(value.casefold(), value)
        known = sum(counts[text] for text in shown)
        singles_out = 2 * len(first) > max(known, 10) and plain_name(name) not in USER_ATTRIBUTES
        if len(first) > limits.MAX_ATTRIBUTE_VALUES or singles_out:
            too_varied.append(name)
        elif len(first) > 1:
            values = tuple(sorted(first.values(), key=_in_order))
            code_of = {text: values.index(value) for text, value in shown.items()}
            codes = np.array([code_of.get(text, -1) for text in texts], np.int16)
            attributes.setdefault(name, Attribute(name, values, codes))
    return tuple(attributes.values()), too_varied


def _layout(table: Table, user_column: str) -> tuple[int, list[str], int] | None:
    """Return the header's line, the columns' names, and the position of the ids."""
    for line, names in table.top():
        plain = list(map(plain_name, names))
        keys = [plain.index(name) for name in (plain_name(user_column),) if name in plain]
        users = roles_named(names).get("user", []) + [k for k, n in enumerate(plain) if n == "id"]
        keys += sorted(users, key=lambda position: "email" in plain[position])
        if keys and sum(map(bool, names)) > 1:
            return line, names, keys[0]
    names, cells = _MOVIELENS.get(table.separator or "", []), table.head[0].cells
    fits = len(cells) == len(names) and cells[names.index("gender")] in ("F", "M")
    return (0, names, 0) if fits else None


def _value(text: str, is_age: bool) -> str:
    text = re.sub(r"^(\d+)[.,]0+$", r"\1", tidy(text))
    if is_age and is_number(text):
        age = float(text.replace(",", ".").replace("−", "-"))
        return _AGES[bisect_right(_AGE_FROM, age)] if 0 < age <= _OLDEST else ""
    missing = text.lower() in _MISSING or re.match(SPREADSHEET_ERROR, text)
    return "" if missing else shortened(text, _LONGEST_VALUE)


def _in_order(value: str) -> tuple[float, str]:
    """Numbers and bands by size, "Under 18" before them, and words after them."""
    if re.match("(?i)under |<", value):
        return -1, value
    number = re.match("[0-9]+", value)
    return int(number[0]) if number else np.inf, value.casefold()
