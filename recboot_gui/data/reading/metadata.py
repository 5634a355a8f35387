"""The catalogue of items and the users' attributes, from the columns and files near the ratings.

A side file that cannot be read is an error if an option named it. If it was only found nearby,
it is left out with a note.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from itertools import compress

import numpy as np
import pyarrow as pa

from recboot_gui.core import limits
from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Attribute
from recboot_gui.data.reading.attributes import make_attributes, read_user_table
from recboot_gui.data.reading.cells import strings
from recboot_gui.data.reading.cleaning import creator_of, split_lists, title_and_year
from recboot_gui.data.reading.factorizing import Factorizer
from recboot_gui.data.reading.finding import Finder
from recboot_gui.data.reading.item_table import open_item_table
from recboot_gui.data.reading.lookup import Details, Lookup
from recboot_gui.data.reading.names import kind_named, plain_name, role_of
from recboot_gui.data.reading.options import NONE
from recboot_gui.data.reading.pictures import is_picture_address, picture_files, read_pictures
from recboot_gui.data.reading.report import counted, listed
from recboot_gui.data.reading.roles import Columns
from recboot_gui.data.reading.side_files import SideFiles
from recboot_gui.data.reading.tags import TagTables
from recboot_gui.data.reading.update import Update

_PREVIEW_TITLES = 8


class MetadataReader:
    """Reads what is known about items and users, and collects the report's notes and facts."""

    def __init__(self, finder: Finder, columns: Columns, update: Update | None = None) -> None:
        """Find the side files, so that a wrong path is refused before the ratings are read."""
        self._finder, self._options, side_files = finder, finder.options, SideFiles(finder)
        self._labels = {role: columns.header.labels[k] for role, k in columns.positions.items()}
        self._titles_file = side_files.titles_file(self._labels["item"])
        self._users_file = side_files.users_file()
        self._tags = TagTables(tags := side_files.tag_files())
        self.other_files = tuple(file.name for file in (self._users_file, *tags) if file)
        self._items, self._update = Lookup(), update
        self.users_file = self._users_file.name if self._users_file else ""
        self.titles_file, self.encoding = "", self._options.titles_encoding
        self.notes: list[str] = []
        self.facts: list[str] = []

    def read_items(self, items: Factorizer, monitor: Monitor) -> None:
        options, file, self._items = self._options, self._titles_file, Lookup(items.details)
        if file is None or ("title" in items.details and options.titles is None):
            return
        with self._optional("Titles", options.titles or options.titles_encoding):
            layout = open_item_table(file, self._labels["item"], options.titles_encoding)
            # The tags may know items by another of this table's columns, as goodbooks' do.
            names, key = list(map(plain_name, layout.names)), self._tags.key
            if key in names and key not in ("", plain_name(self._labels["item"])):
                layout.positions["key"] = names.index(key)
            found = layout.read(items.ids, monitor)
            blanks = [""] * len(found.new_ids)
            beside = {role: texts + blanks for role, texts in items.details.items()}
            self._items = replace(found, details=beside | found.details)
            self._labels |= {r: layout.names[k] for r, k in layout.positions.items() if names}
            self.titles_file, self.encoding = file.name, layout.table.encoding
            self.facts += layout.described()

    def examples(self, items: Factorizer) -> tuple[str, ...]:
        """Return titles for the preview. Accented ones, which show the encoding, come first."""
        raw = self._items.details.get("title", [])[: len(items.ids)]
        shown = sorted(compress(range(len(raw)), raw), key=lambda item: raw[item].isascii())
        shown = shown[:_PREVIEW_TITLES]
        details = {role: [own[k] for k in shown] for role, own in self._items.details.items()}
        catalogue = self._catalogue([items.ids[k].as_py() for k in shown], details, SILENT)
        return tuple(map(catalogue.label, range(len(shown))))

    def catalogue(self, items: Factorizer, kept: Ints, monitor: Monitor) -> Catalogue:
        """Return the `kept` items in that order, and then the new ones."""
        new_ids = self._items.new_ids
        keep = [*kept.tolist(), *range(len(items.ids), len(items.ids) + len(new_ids))]
        details = {role: [own[k] for k in keep] for role, own in self._items.details.items()}
        ids = (*strings(items.ids.take(kept)), *new_ids)
        catalogue = self._catalogue(ids, details, monitor)
        files = [self.titles_file, *(file.name for file in self._finder.chosen[:1])]
        names = [self._labels["item"], *files, self._finder.name, self._labels.get("title", "")]
        catalogue = replace(
            catalogue,
            tags=catalogue.tags if "tags" in details else self._read_tags(ids, details, monitor),
            pictures=self._read_pictures(ids, details.get("picture", [""] * len(ids)), monitor),
            kind=kind_named(*names),
            n_new=len(new_ids),
        )
        if self._update:  # A table of items says which unrated ones there are now.
            catalogue = self._update.completed(catalogue, keeps_unrated=not self.titles_file)
        self._report_on(catalogue)
        return catalogue

    def attributes(self, users: Factorizer, kept: Bools, monitor: Monitor) -> tuple[Attribute, ...]:
        columns, asked = {} if self._options.users == NONE else users.details, self._options.users
        if file := self._users_file:
            with self._optional("User attributes", asked):
                columns = columns | read_user_table(file, users.ids, self._labels["user"], monitor)
        own = {name: list(compress(texts, kept)) for name, texts in columns.items()}
        attributes, too_varied = make_attributes(own)
        if attributes:
            source = f" from {self.users_file}" * bool(self.users_file)
            self.facts.append(
                f"User attributes{source}: {listed([a.name for a in attributes], 20)}."
            )
        if too_varied:
            self.notes.append(
                f"Left out {listed(too_varied)}: an attribute sorts users into groups, "
                f"{limits.MAX_ATTRIBUTE_VALUES} at most."
            )
        elif file and asked and not attributes:
            self.notes.append(f"{file.name} has no column that sorts users into groups.")
        if self._update and self._options.users != NONE:
            attributes = self._update.attributes(strings(users.ids.filter(kept)), attributes)
        return attributes[: limits.MAX_ATTRIBUTES]

    @contextmanager
    def _optional(self, what: str, asked: object) -> Iterator[None]:
        """Turn a DataError into a note, unless the user `asked` for what failed."""
        try:
            yield
        except DataError as error:
            if asked:
                raise
            self.notes.append(f"{what} were left out: {error}")

    def _catalogue(self, ids: Sequence[str], details: Details, monitor: Monitor) -> Catalogue:
        some, blanks = ids[:1000], [""] * len(ids)
        if "title" not in details and 2 * sum(map(_looks_like_a_name, some)) > len(some):
            details = {**details, "title": list(ids)}
        if not details or not ids:
            return Catalogue.untitled(ids)
        dated = []
        for raw, date in zip(
            details.get("title", blanks), details.get("year", blanks), strict=True
        ):
            monitor.check()
            dated.append(title_and_year(raw, date))
        titles, years = zip(*dated, strict=True)
        genres, tags = (
            tuple(split_lists(details.get(role, blanks), _style(self._labels.get(role, ""))))
            for role in ("genres", "tags")
        )
        creators = {text: creator_of(text) for text in set(details.get("creator", ()))}
        by = tuple(creators[text] for text in details.get("creator", ()))
        urls = tuple("" if is_picture_address(url) else url for url in details.get("url", ()))
        return Catalogue(tuple(ids), titles, np.array(years, np.int16), genres, by, tags, urls=urls)

    def _read_tags(
        self, ids: Sequence[str], details: Details, monitor: Monitor
    ) -> tuple[tuple[str, ...], ...]:
        key, tags = self._tags.key, []
        by_id = key == plain_name(self._labels["item"])
        if key and (by_id or "key" in details or role_of(key) == "item"):
            with self._optional("Tags", asked=False):
                keys = pa.array(ids if by_id else details.get("key", ids), pa.string())
                tags = self._tags.read(keys, monitor.part(0, 0.5))
        if any(tags):
            self.facts.append(f"Tags come from {self._tags.name}.")
        return tuple(tags)

    def _read_pictures(
        self, ids: Sequence[str], names: list[str], monitor: Monitor
    ) -> tuple[bytes, ...]:
        table = self._titles_file if self.titles_file else next(iter(self._finder.chosen), None)
        asked = self._options.pictures not in (None, NONE)
        files = []
        with self._optional("Pictures", asked):
            files = picture_files(self._finder, table, names, monitor)
        pictures = read_pictures(files, ids, names, monitor.part(0.5, 1)) if files else ()
        local = [bool(name) and "://" not in name for name in names]
        missing = [n for k, n in enumerate(names) if local[k] and not (pictures and pictures[k])]
        if count := sum(map(bool, pictures)):
            self.facts.append(f"Read {counted(count, 'picture')}.")
        elif any(names) and not any(local):
            self.facts.append("The pictures are web addresses, which RecBoot does not fetch.")
        if missing and self._options.pictures != NONE:
            self.notes.append(
                f"Found no picture for {counted(len(missing), 'item')}: {listed(missing, 2)}."
            )
        elif asked and not count:
            self.notes.append("No picture is named by the table of items, or after an item's id.")
        return pictures

    def _report_on(self, catalogue: Catalogue) -> None:
        file = self.titles_file
        untitled = catalogue.titles[: len(catalogue)].count("")
        if file and untitled and "title" in self._items.details:
            self.notes.append(
                f"{file} has no title for {untitled:,} of {len(catalogue):,} rated items."
            )
        if any(self._items.details.get("url", ())) and not any(catalogue.urls):
            self.facts.append(
                f"Titles are not links: “{self._labels['url']}” holds no http or https page."
            )
        self.notes += self._items.notes.values()
        if catalogue.n_new:
            self.facts.append(f"Kept {counted(catalogue.n_new, 'new item')} that nobody has rated.")


def _style(column: str) -> str:
    if column.endswith(":token_seq"):
        return "tokens"
    if plain_name(column) == "categorycode":  # Such as electronics.audio.headphone.
        return "dotted"
    return "single" if "category" in plain_name(column) else ""


def _looks_like_a_name(item_id: str) -> bool:
    return " " in item_id or (len(item_id) > 1 and item_id.isalpha())
