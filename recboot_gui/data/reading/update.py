"""Reading newer ratings for a project: in place of its earlier ones, or added to them."""

from dataclasses import dataclass, replace
from hashlib import blake2b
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
from recboot_gui.data.reading.cells import Texts, strings
from recboot_gui.data.reading.options import ReadOptions, named
from recboot_gui.data.reading.rows import RowReader
from recboot_gui.data.reading.scale import as_written

_DAY = 86_400
_SLACK = 1 / 8  # Of a scale's span, by which it may grow: the first half star is no new scale.
_ROWS_TO_TELL = 50
_MOST_LOST = 0.1  # Of the ratings, that a guess to replace them may drop from the only copy.
_ITEM_FIELDS = ("titles", "years", "genres", "creators", "tags", "pictures", "urls")


@dataclass(frozen=True, eq=False)
class Update:
    earlier: Ratings
    add: bool | None = None  # With None, a file that repeats most of `earlier` replaces it.
    kept_ids: frozenset[str] = frozenset()  # These stay in the catalogue, even without a rating.
    digests: tuple[str, ...] = ()  # Of the files that earlier updates have added.
    is_only_copy: bool = False  # The result will overwrite `earlier`, so a guess must lose little.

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
        self, rows: Interactions, reader: RowReader, digest: str, monitor: Monitor
    ) -> tuple[Interactions, int] | None:
        """Return the earlier rows with these after them, and how many of these were there already.

        Return None if these rows are to replace the earlier ones.
        """
        earlier, places = self.earlier, self._places(rows, reader)
        since = self._since_last(rows, places)
        if not self._adds(places, since):
            return None
        new = np.flatnonzero(~self._already_counted(rows, places, since))
        if not earlier.graded and digest in self.digests:
            new = new[:0]
        values = self._less_void_orders(places[since == 0], reader, monitor)
        # Earlier users keep their order, so that the same ratings give the same model.
        users = reader.users.put_first(earlier.user_ids)[_user_of_each(rows.starts)[new]]
        items = reader.items.put_first(earlier.catalogue.ids[: earlier.n_items])[rows.items[new]]
        before, after = self._times(rows)
        joined = group_by_user(
            [_user_of_each(earlier.starts), users],
            [earlier.items, items],
            [values, rows.values[new]],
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

    def _places(self, rows: Interactions, reader: RowReader) -> Ints:
        """Spell the reader's ids as the earlier ones, and return each row's earlier pair, or -1."""
        earlier = self.earlier
        reader.users.respell(earlier.user_ids)
        reader.items.respell(earlier.catalogue.ids)
        old_users = _positions(reader.users.ids, earlier.user_ids)[_user_of_each(rows.starts)]
        old_items = _positions(reader.items.ids, earlier.catalogue.ids)[rows.items]
        wanted, pairs = old_users << 32 | old_items, _user_of_each(earlier.starts) << 32
        pairs |= earlier.items
        places = np.searchsorted(pairs, wanted).clip(max=len(pairs) - 1)
        return np.where(pairs[places] == wanted, places, -1)

    def _since_last(self, rows: Interactions, places: Ints) -> Floats:
        """Return the seconds from the earlier pair's last row to each row. NaN where unknown."""
        if self.earlier.times is None or rows.times is None:
            return np.full(len(places), np.nan)
        return np.where(places >= 0, rows.times // 1000 - self.earlier.times[places], np.nan)

    def _adds(self, places: Ints, since: Floats) -> bool:
        if self.add is not None:
            return self.add
        # To buy something again is not to repeat the earlier row.
        repeated = places[(places >= 0) & ~(since > 0)]
        share = np.count_nonzero(np.bincount(repeated)) / self.earlier.n_ratings
        if self.is_only_copy and 0.5 < share < 1 - _MOST_LOST:
            raise DataError(
                f"This file repeats {share:.0%} of the project's ratings. Pass --add to keep the "
                "others, or --replace to drop them."
            )
        return bool(share <= 0.5)

    def _already_counted(self, rows: Interactions, places: Ints, since: Floats) -> Bools:
        """Where two exports of a log overlap, mark the rows no later than their pair's last.

        Without one row in common they do not: this one may be of a week that was forgotten.
        """
        if self.earlier.graded or rows.times is None or not (since == 0).any():
            return np.zeros(len(places), bool)
        counted: Bools = since <= 0
        # A date alone does not say that a return came before the end of the earlier file.
        unsure = (rows.values < 0) & (since == 0) & (rows.times // 1000 % _DAY == 0)
        counted &= ~unsure | np.isin(places, places[counted & (rows.values > 0)])
        return counted

    def _less_void_orders(self, standing: Ints, reader: RowReader, monitor: Monitor) -> Floats:
        """Return the earlier values, less the orders that were cancelled after they were counted.

        Such a line has the time of its pair's last row. `standing` are the earlier pairs whose last
        row is in the file as a purchase, so that a void line at that time is another order's.
        """
        values = self.earlier.values.copy()
        if self.earlier.times is not None and (void := reader.void_orders(monitor)):
            lines, _ = void.finish(monitor)
            own = self._places(lines, void)
            counted = (self._since_last(lines, own) == 0) & ~np.isin(own, standing)
            np.subtract.at(values, own[counted], lines.values[counted])
            np.maximum(values, 0, out=values)
        return values

    def _times(self, rows: Interactions) -> tuple[Ints | None, Ints | None]:
        """Return both sides' milliseconds. A side without any goes before or after the other."""
        before = None if self.earlier.times is None else 1000 * self.earlier.times
        if before is not None and rows.times is None:
            return before, np.full(len(rows.items), before.max())
        if before is None and rows.times is not None:
            return np.full(self.earlier.n_ratings, rows.times.min() - 1000), rows.times
        return before, rows.times


def digest_of(rows: Interactions, reader: RowReader) -> str:
    """Hash a file's rows, by which a log without times is known when it is added again."""
    ids = "\n".join(strings(reader.users.ids) + strings(reader.items.ids))
    digest = blake2b(ids.encode(), digest_size=16)
    for column in (rows.starts, rows.items, rows.values, rows.times):
        digest.update(b"" if column is None else column.tobytes())
    return digest.hexdigest()


def _user_of_each(starts: Ints) -> Ints:
    return np.repeat(np.arange(len(starts) - 1, dtype=np.int64), np.diff(starts))


def _positions(ids: Texts, among: tuple[str, ...]) -> Ints:
    positions: Ints = pc.index_in(ids, pa.array(among, pa.string())).fill_null(-1).to_numpy()
    return positions.astype(np.int64)


def _texts(attribute: Attribute, codes: Ints) -> NDArray[np.object_]:
    return np.array([*attribute.values, ""], object)[codes]
