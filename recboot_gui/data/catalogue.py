"""The rated items: ids as written in the file, and what people know them by."""

import unicodedata
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from numbers import Real

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.errors import DataError

NO_YEAR = 0


@dataclass(frozen=True, eq=False)
class Catalogue:
    """Items in the order the ratings file first names them; an item's index is its place here."""

    ids: tuple[str, ...]
    titles: tuple[str, ...]  # Ready to show, without the year; empty where the data has none.
    years: Ints  # int16, NO_YEAR where unknown
    genres: tuple[tuple[str, ...], ...]

    @classmethod
    def untitled(cls, ids: Sequence[str]) -> "Catalogue":
        count = len(ids)
        return cls(tuple(ids), ("",) * count, np.full(count, NO_YEAR, np.int16), ((),) * count)

    def __len__(self) -> int:
        return len(self.ids)

    def find(self, item_id: str) -> int | None:
        return self._index_of.get(item_id)

    def index(self, item_id: str) -> int:
        index = self.find(item_id)
        if index is None:
            raise DataError(f"No rated item has the id {item_id!r}.")
        return index

    def name(self, item: int) -> str:
        """Return the title without its year: "The Matrix"."""
        return self.titles[item] or f"Item {self.ids[item]}"

    def label(self, item: int) -> str:
        """Return the title with its year: "The Matrix (1999)"."""
        year = self.years[item]
        return self.name(item) if year == NO_YEAR else f"{self.name(item)} ({year})"

    def search(self, text: str) -> Ints:
        """Return the items with this id, or every word in their label, whatever case or accents."""
        words, exact = _plain(text).split(), self.find(text.strip())
        found = [
            item
            for item, label in enumerate(self._plain_labels)
            if item == exact or all(word in label for word in words)
        ]
        return np.array(found, dtype=np.intp)

    def in_years(self, first: int | None, last: int | None) -> Bools:
        """Mark the items inside a range of years. An unknown year is outside every range."""
        if first is None and last is None:
            return np.ones(len(self), dtype=bool)
        inside: Bools = self.years != NO_YEAR
        if first is not None:
            inside &= self.years >= first
        if last is not None:
            inside &= self.years <= last
        return inside

    def in_genre(self, genre: str) -> Bools:
        if genre not in self._genre_masks:
            self._genre_masks[genre] = np.array([genre in own for own in self.genres], dtype=bool)
        return self._genre_masks[genre]

    @cached_property
    def genre_names(self) -> tuple[str, ...]:
        """Every genre, the most common first."""
        counts = Counter(genre for own in self.genres for genre in own)
        return tuple(genre for genre, _ in counts.most_common())

    @cached_property
    def _index_of(self) -> dict[str, int]:
        return {item_id: index for index, item_id in enumerate(self.ids)}

    @cached_property
    def _plain_labels(self) -> list[str]:
        return [_plain(self.label(item)) for item in range(len(self))]

    @cached_property
    def _genre_masks(self) -> dict[str, Bools]:
        return {}


def as_id(given: object) -> str:
    """Spell a caller's id as the reader spells a data frame's cell: 12 and 12.0 are "12"."""
    if isinstance(given, float | np.floating) and given.is_integer():
        return str(int(given))
    if not isinstance(given, str | Real):
        raise DataError(f"An item id is text or a number, not {given!r:.60}.")
    return str(given)


def _plain(text: str) -> str:
    letters = unicodedata.normalize("NFKD", text.casefold())
    return "".join(char for char in letters if char.isalnum() or char.isspace())
