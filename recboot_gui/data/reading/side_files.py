"""Finding the tables of items, users and tags that belong to the ratings."""

import re
from collections.abc import Callable
from functools import cached_property

from recboot_gui.core.errors import DataError
from recboot_gui.data.reading.files import PACKED, File, disk_file, files_beside
from recboot_gui.data.reading.finding import MOST_FILES_TRIED, TABLE, TITLES, Finder, called
from recboot_gui.data.reading.formats import side_tables_in
from recboot_gui.data.reading.header import find_header
from recboot_gui.data.reading.names import USER_ATTRIBUTES, plain_name, roles_named
from recboot_gui.data.reading.options import NONE, AnyPath, ReadOptions
from recboot_gui.data.reading.roles import DETAILS
from recboot_gui.system.paths import as_path

_MORE_TITLES = (
    "(artists|songs|tracks|albums|games|shows|articles|recipes|catalog|catalogue|metadata"
    f"|meta_.*|(item|product|movie|book)s?[-_](info|meta|metadata|details)){TABLE}"
)
_USERS = (
    "(users?|bx[-_]users|customers|members|people|listeners|players|readers|demographics"
    rf"|user[-_](info|profiles?|features|attributes)){TABLE}|.*\.user"
)
_ORDERS = f"(orders?|invoices|transactions){TABLE}"
_TAGS = f"(tags|(?!genome).*[-_]tags|user_tagged.*){TABLE}"


class SideFiles:
    """Looks for those tables near the ratings.

    Beside a single file they are known by their names only. In a folder or an archive that was
    opened, a table with any name is taken if its header fits.
    """

    def __init__(self, finder: Finder) -> None:
        self._finder = finder

    def titles_file(self, item_column: str) -> File | None:
        def describes_items(names: list[str]) -> bool:
            roles, plain = roles_named(names), set(map(plain_name, names))
            described = "name" in plain or roles.keys() & {*DETAILS} - {"url"}
            return bool(described) and plain_name(item_column) in plain and "user" not in roles

        return self._find(self._finder.options.titles, (TITLES, _MORE_TITLES), describes_items)

    def users_file(self) -> File | None:
        def describes_users(names: list[str]) -> bool:
            roles = roles_named(names)
            described = USER_ATTRIBUTES & set(map(plain_name, names))
            return bool(described) and "user" in roles and "item" not in roles

        return self._find(self._finder.options.users, (_USERS,), describes_users)

    def file_of_orders(self, order_column: str) -> File | None:
        """Return the file that says whose each order is."""
        for file, names in self._headers:
            if plain_name(order_column) in map(plain_name, names) and "user" in roles_named(names):
                return file
        return None

    def tag_files(self) -> list[File]:
        files = [] if self._finder.options.titles == NONE else self._files
        return [file for file in files if file.is_named(_TAGS)][:MOST_FILES_TRIED]

    def _find(
        self, wanted: AnyPath | None, patterns: tuple[str, ...], fits: Callable[[list[str]], bool]
    ) -> File | None:
        if wanted is not None:
            inside = called(self._finder.inside or [], str(wanted))
            return None if wanted == NONE else inside[0] if inside else disk_file(as_path(wanted))
        for pattern in patterns:
            if fitting := [file for file in self._files if file.is_named(pattern)]:
                suffix = self._finder.chosen[0].plain.suffix
                return min(fitting, key=lambda file: (file.plain.suffix != suffix, _is_json(file)))
        return next((file for file, names in self._headers if fits(names)), None)

    @cached_property
    def _files(self) -> list[File]:
        """The other files in the ratings' folder and above it, the nearest first."""
        finder = self._finder
        if finder.path is None:
            return []
        ratings, place = finder.chosen[0], finder.path.absolute()
        folders = ratings.path.parents[: 2 + str(ratings.path).count("=")]
        near = [file for at in folders for file in finder.inside or () if file.path.parent == at]
        if ratings.plain.name.startswith("mv_"):  # The Netflix Prize's titles are a folder up.
            near += files_beside(place, _has_known_name) + files_beside(
                place.parent, _has_known_name
            )
        elif finder.inside is None or place.suffix == ".parquet":
            near += files_beside(place, _has_known_name)
        names = {file.name for file in finder.chosen}
        return [file for file in near if file.name not in names and _belongs(file, ratings)]

    @cached_property
    def _headers(self) -> list[tuple[File, list[str]]]:
        files = [file for file in self._files if file.is_named(f".*{TABLE}")]
        found = []
        for file in files if len(files) <= MOST_FILES_TRIED else ():
            try:
                for table in side_tables_in(file)[:1]:
                    found.append((file, find_header(table, ReadOptions()).names or []))
            except DataError:  # A file that was not asked for may be anything.
                continue
        return found


def _has_known_name(name: str) -> bool:
    known = f"({TITLES}|{_MORE_TITLES}|{_USERS}|{_TAGS}|{_ORDERS})({PACKED})?"
    return bool(re.fullmatch(known, name.lower()))


def _is_json(file: File) -> bool:
    return "json" in file.plain.suffix


def _belongs(file: File, ratings: File) -> bool:
    if file.plain.name in ("u.item", "u.user"):
        return ratings.plain.suffix in (".data", ".base", ".test")
    is_recbole = file.plain.suffix in (".item", ".user")
    return not is_recbole or ratings.plain.name.startswith(file.plain.stem + ".")
