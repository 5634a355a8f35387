"""The items: ids as written in the file, and what people know them by."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.data.search import Entry, Match, SearchIndex, Topic
from recboot_gui.data.topics import decade_of, worth_offering

NO_YEAR = 0

_WEB_ADDRESS = re.compile(r"https?://[^\s/\\?#][^\x00-\x1f]*", re.IGNORECASE | re.ASCII)


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Items in the order the ratings file first names them; an item's index is its place here.

    The last `n_new` items have no interaction yet. Every field has an entry for them, but `len`
    and the methods that return several items leave them out unless asked `with_new`.
    """

    ids: tuple[str, ...]
    titles: tuple[str, ...]  # Ready to show, without the year; empty where the data has none.
    years: Ints  # int16, NO_YEAR where unknown, negative before the common era
    genres: tuple[tuple[str, ...], ...]  # Or categories.
    # These three may be left out, and are then filled with an empty entry per item.
    creators: tuple[str, ...] = ()  # The author, artist, director or brand.
    tags: tuple[tuple[str, ...], ...] = ()  # The most telling first.
    pictures: tuple[bytes, ...] = ()  # An image file's content, not decoded or checked.
    kind: str = ""  # Such as "film" or "book"; empty where the files do not tell.
    n_new: int = 0
    urls: tuple[str, ...] = ()  # Where a title links to: http or https, or empty. Filled likewise.

    def __post_init__(self) -> None:
        # Whatever file they come from, no link may run a script or open a local file.
        urls = tuple(url if url and _WEB_ADDRESS.fullmatch(url) else "" for url in self.urls)
        object.__setattr__(self, "urls", urls)
        for name, empty in (("creators", ""), ("tags", ()), ("pictures", b""), ("urls", "")):
            if not any(getattr(self, name)):
                object.__setattr__(self, name, (empty,) * len(self.ids))

    @classmethod
    def untitled(cls, ids: Sequence[str]) -> "Catalogue":
        count = len(ids)
        return cls(tuple(ids), ("",) * count, np.full(count, NO_YEAR, np.int16), ((),) * count)

    def __len__(self) -> int:
        return len(self.ids) - self.n_new

    @property
    def new_items(self) -> range:
        return range(len(self), len(self.ids))

    def find(self, item_id: str, with_new: bool = False) -> int | None:
        index = self._index_of.get(item_id)
        return index if index is None or index < self._count(with_new) else None

    def index(self, item_id: str, with_new: bool = False) -> int:
        index = self.find(item_id, with_new)
        if index is None:
            why = " That one is new: nobody has rated it yet." * (item_id in self._index_of)
            raise DataError(f"No rated item has the id {item_id!r}.{why}")
        return index

    def name(self, item: int) -> str:
        """Return the title without its year: "The Matrix"."""
        return self.titles[item] or f"Item {self.ids[item]}"

    def year_label(self, item: int) -> str:
        """Return "1999", "720 BCE", or nothing."""
        year = int(self.years[item])
        return "" if year == NO_YEAR else str(year) if year > 0 else f"{-year} BCE"

    def label(self, item: int) -> str:
        """Return the title with its year: "The Matrix (1999)"."""
        name, year = self.name(item), self.year_label(item)
        return f"{name} ({year})" if year and f"({year}–" not in name else name

    def search(self, text: str, with_new: bool = False) -> Ints:
        """Return the items that match by id, title, year, creator or topic, in their own order."""
        among = np.arange(len(self.ids)) < self._count(with_new)
        return np.flatnonzero(self._search_index.matches(text, among) != Match.NONE)

    def search_entries(self) -> list[Entry]:
        return [
            Entry(item_id, (self.name(item),), self.year_label(item), self.creators[item])
            for item, item_id in enumerate(self.ids)
        ]

    def search_topics(self) -> list[Topic]:
        """Return every genre, tag and decade, also those that are too rare to offer."""
        decades = (f"{decade}0s" for decade in np.unique(self.years // 10).tolist())
        members = self._items_of | {
            name: np.flatnonzero(self.in_topic(name, with_new=True))
            for name in filter(decade_of, decades)
        }
        return [Topic([name], items) for name, items in members.items()]

    def in_years(self, first: int | None, last: int | None, with_new: bool = False) -> Bools:
        """Mark the items inside a range of years. An unknown year is outside every range."""
        years = self.years[: self._count(with_new)]
        if first is None and last is None:
            return np.ones(len(years), dtype=bool)
        inside: Bools = years != NO_YEAR
        if first is not None:
            inside &= years >= first
        if last is not None:
            inside &= years <= last
        return inside

    def in_topic(self, name: str, with_new: bool = False) -> Bools:
        """Mark the items of a genre, a tag or a decade such as "2000s"."""
        if (decade := decade_of(name)) and self.years.any():  # Without years, it may be a tag.
            return self.in_years(decade, decade + 9, with_new)
        inside = np.zeros(len(self.ids), dtype=bool)
        inside[self._items_of.get(name, [])] = True
        return inside[: self._count(with_new)]

    @cached_property
    def genre_names(self) -> tuple[str, ...]:
        """Every genre, the most common first."""
        return tuple(genre for genre, _ in self._counted(self.genres).most_common())

    @cached_property
    def topics(self) -> tuple[str, ...]:
        """What a newcomer can choose from: genres, then tags, the most common first; decades."""
        genres, tags = self._counted(self.genres), self._counted(self.tags)
        return worth_offering(genres, tags, self.years[: len(self)])

    @cached_property
    def topic_members(self) -> Bools:
        """(topics, every id)"""
        members = [self.in_topic(topic, with_new=True) for topic in self.topics]
        return np.array(members, bool).reshape(len(members), len(self.ids))

    def _count(self, with_new: bool) -> int:
        return len(self.ids) if with_new else len(self)

    def _counted(self, names: tuple[tuple[str, ...], ...]) -> Counter[str]:
        return Counter(name for own in names[: len(self)] for name in own)

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {item_id: index for index, item_id in enumerate(self.ids)}

    @cached_property
    def _search_index(self) -> SearchIndex:
        return SearchIndex(self.search_entries(), self.search_topics())

    @cached_property
    def _items_of(self) -> dict[str, Ints]:
        """The items of each tag and genre. A genre wins over a tag of the same name."""
        found: dict[str, Ints] = {}
        for names in (self.tags, self.genres):
            members = defaultdict(list)
            for item, own in enumerate(names):
                for name in own:
                    members[name].append(item)
            found |= {name: np.array(items) for name, items in members.items()}
        return found


def as_id(given: object) -> str:
    """Spell a caller's id as the reader spells a data frame's cell: 12 and 12.0 are "12"."""
    if isinstance(given, float | np.floating) and given.is_integer():
        return str(int(given))
    if not isinstance(given, str | Real):
        raise DataError(f"An item id is text or a number, not {given!r:.60}.")
    return str(given)
