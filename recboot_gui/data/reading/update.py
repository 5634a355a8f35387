"""Reading newer ratings for a project: in place of its earlier ones, or added to them."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.errors import DataError, SettingError
from recboot_gui.core.progress import Monitor
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.item_order import catalogue_of, id_order
from recboot_gui.data.ratings import Attribute, Feedback, Ratings, Scale
from recboot_gui.data.reading.aggregation import Interactions, group_by_user
from recboot_gui.data.reading.attributes import make_attributes
from recboot_gui.data.reading.cells import Texts
from recboot_gui.data.reading.factorizing import Factorizer
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.scale import as_written

_DAY = 86_400
_SLACK = 1 / 8  # Of a scale's span, by which it may grow: the first half star is no new scale.
_ROWS_TO_TELL = 50
_ITEM_FIELDS = ("titles", "years", "genres", "creators", "tags", "pictures", "urls")


@dataclass(frozen=True, eq=False)
class Update:
    earlier: Ratings
    add: bool | None = None  # With None, a file that repeats most of `earlier` replaces it.
    kept_ids: frozenset[str] = frozenset()  # These stay in the catalogue, even without a rating.

    def scale_for(self, feedback: Feedback, values: Floats, options: ReadOptions) -> Scale:
        """Return the scale of the result, or refuse values of another kind than the project's."""
        earlier, scale = self.earlier, self.earlier.scale
        if earlier.graded != (feedback == Feedback.RATINGS):
            raise DataError(
                f"The project holds {earlier.feedback}, and this file {feedback}. Check "
                f"{named('feedback')}, or open it as a new project."
            )
        if not earlier.graded:
            return scale
        if options.like_from not in (None, scale.like_from):
            raise SettingError(f"{named('like_from')} is {scale.like_from:g} in this project.")
        low, high = as_written(values.min()), as_written(values.max())
        slack, middle = _SLACK * (scale.high - scale.low), (scale.high + scale.low) / 2
        too_low = high <= middle and len(values) >= _ROWS_TO_TELL and options.scale is None
        if too_low or low < scale.low - slack or high > scale.high + slack:
            raise DataError(
                f"The ratings in this file run from {low:g} to {high:g}, and the project's from "
                f"{scale.low:g} to {scale.high:g}. If that is one scale, set {named('scale')} to "
                "the project's. If not, open the file as a new project."
            )
        return replace(scale, low=min(low, scale.low), high=max(high, scale.high))

    def added_to(
        self, rows: Interactions, users: Factorizer, items: Factorizer, monitor: Monitor
    ) -> tuple[Interactions, int] | None:
        """Return the earlier rows with these after them, and how many of these were there already.

        Return None if these rows are to replace the earlier ones.
        """
        if self.add is False:
            return None
        earlier, own_users = self.earlier, _user_of_each(rows.starts)
        places = self._places(users.ids, own_users, items.ids, rows.items)
        repeated = np.count_nonzero(np.bincount(places + 1)[1:])
        if self.add is None and 2 * repeated > earlier.n_ratings:
            return None
        new = np.flatnonzero(~self._already_counted(rows, places))
        user_codes = users.include(earlier.user_ids)[_user_of_each(earlier.starts)]
        item_codes = items.include(earlier.catalogue.ids[: earlier.n_items])[earlier.items]
        before, after = self._times(rows)
        joined = group_by_user(
            [user_codes, own_users[new]],
            [item_codes, rows.items[new]],
            [earlier.values, rows.values[new]],
            [] if before is None or after is None else [before, after[new]],
            monitor,
        )
        return joined, len(rows.items) - len(new)

    def completed(self, catalogue: Catalogue, keeps_unrated: bool) -> Catalogue:
        """Fill in what the files do not say about an item from the earlier catalogue."""
        earlier = self.earlier.catalogue
        unrated = {earlier.ids[item] for item in earlier.new_items} if keeps_unrated else set()
        absent = sorted((unrated | self.kept_ids.intersection(earlier.ids)) - set(catalogue.ids))
        ids = (*catalogue.ids, *absent)
        places = [earlier.find(each, with_new=True) for each in ids]
        fields: dict[str, Any] = {}
        for name in _ITEM_FIELDS:
            old, new = getattr(earlier, name), [*getattr(catalogue, name), *[None] * len(absent)]
            # Where a file has no titles, ids that look like words stand in for them.
            fields[name] = tuple(
                old[place] if place is not None and (not own or own == each) else own
                for own, place, each in zip(new, places, ids, strict=True)
            )
        fields["years"] = np.array(fields["years"], np.int16)
        n_new, kind = len(ids) - len(catalogue), earlier.kind or catalogue.kind
        whole = Catalogue(ids, **fields, kind=kind, n_new=n_new)
        new_order = len(catalogue) + id_order(ids[len(catalogue) :])
        return catalogue_of(whole, np.append(np.arange(len(catalogue)), new_order))

    def attributes(
        self, user_ids: tuple[str, ...], found: tuple[Attribute, ...]
    ) -> tuple[Attribute, ...]:
        """Fill in what the files do not say about a user from the earlier attributes."""
        places = _positions(pa.array(user_ids), self.earlier.user_ids)
        columns = {
            each.name: _texts(each, np.append(each.codes, -1)[places])
            for each in self.earlier.attributes
        }
        for each in found:
            texts = _texts(each, each.codes)
            columns[each.name] = np.where(texts == "", columns.get(each.name, ""), texts)
        return make_attributes({name: texts.tolist() for name, texts in columns.items()})[0]

    def _places(self, user_ids: Texts, users: Ints, item_ids: Texts, items: Ints) -> Ints:
        """Return the earlier row with each row's user and item, or -1."""
        earlier = self.earlier
        old_users = _positions(user_ids, earlier.user_ids)[users]
        old_items = _positions(item_ids, earlier.catalogue.ids)[items]
        wanted, pairs = old_users << 32 | old_items, _user_of_each(earlier.starts) << 32
        pairs |= earlier.items
        places = np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)
        return np.where(pairs[places] == wanted, places, -1)

    def _already_counted(self, rows: Interactions, places: Ints) -> Bools:
        """In a log, mark the rows that are no later than their pair's last, as in an overlap."""
        earlier = self.earlier
        if earlier.graded or earlier.times is None or rows.times is None:
            return np.zeros(len(places), bool)
        seconds, last = rows.times // 1000, earlier.times[places]
        counted: Bools = (places >= 0) & (seconds <= last)
        # A date alone does not say that a return came before the end of the earlier file.
        unsure = (rows.values < 0) & (seconds == last) & (seconds % _DAY == 0)
        counted &= ~unsure | np.isin(places, places[counted & (rows.values > 0)])
        return counted

    def _times(self, rows: Interactions) -> tuple[Ints | None, Ints | None]:
        """Return both sides' milliseconds. A side without any goes before or after the other."""
        before = None if self.earlier.times is None else 1000 * self.earlier.times
        if before is not None and rows.times is None:
            return before, np.full(len(rows.items), before.max())
        if before is None and rows.times is not None:
            return np.full(self.earlier.n_ratings, rows.times.min() - 1000), rows.times
        return before, rows.times


def _user_of_each(starts: Ints) -> Ints:
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int64), np.diff(starts))


def _positions(ids: Texts, among: tuple[str, ...]) -> Ints:
    positions: Ints = pc.index_in(ids, pa.array(among, pa.string())).fill_null(-1).to_numpy()
    return positions.astype(np.int64)


def _texts(attribute: Attribute, codes: Ints) -> NDArray[np.object_]:
    return np.array([*attribute.values, ""], object)[codes]
