"""Ratings as a sparse users × items table, and the answers that they stand for."""

from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.catalogue import Catalogue, as_id


class Answer(IntEnum):
    """The three branches of every question, in the order a node's children are stored."""

    LIKE = 0
    DISLIKE = 1
    UNKNOWN = 2

    @property
    def word(self) -> str:
        """The name used by the public API and in exports."""
        return self.name.lower()

    @property
    def letter(self) -> str:
        """The step in a path such as "LUD"."""
        return self.name[0]


class Feedback(StrEnum):
    """What a row says. All but ratings are logs, in which every row is a like."""

    RATINGS = "ratings"
    LIKES = "likes"
    COUNTS = "counts"
    EVENTS = "events"


@dataclass(frozen=True, eq=False)
class Attribute:
    """Something known about users, such as an age group."""

    name: str
    values: tuple[str, ...]
    codes: Ints  # int16 (users), places in `values`; -1 where unknown


@dataclass(frozen=True)
class Scale:
    low: float
    high: float
    like_from: float

    @classmethod
    def of_log(cls, weights: Floats) -> "Scale":
        """Return the scale on which all these positive weights are likes."""
        return cls(0.0, float(weights.max()), 0.0)

    @property
    def mark_ratings(self) -> dict[str, float]:
        """The rating that each of a visitor's marks stands for."""
        disliked = self.low + (self.like_from - self.low) // 2
        return {"loved": self.high, "liked": self.like_from, "disliked": disliked}

    def likes(self, values: Floats) -> Bools:
        # Ratings are float32, so a rating of 3.7 must meet a threshold rounded the same way.
        return values >= np.float32(self.like_from)


@dataclass(frozen=True, eq=False)
class Ratings:
    """User u's ratings are rows `starts[u]` to `starts[u + 1]`, ordered by item, none repeated."""

    name: str
    catalogue: Catalogue
    scale: Scale
    user_ids: tuple[str, ...]
    starts: Ints  # int64 (users + 1)
    items: Ints  # int32 (ratings), indices into the catalogue
    values: Floats  # float32 (ratings); on a log, the pair's summed weight, above 0
    times: Ints | None = None  # int64 (ratings), seconds since 1970; None without usable times
    feedback: Feedback = Feedback.RATINGS
    attributes: tuple[Attribute, ...] = ()

    @property
    def graded(self) -> bool:
        """Whether the values are ratings. On a log nobody dislikes, and there is no RMSE."""
        return self.feedback == Feedback.RATINGS

    @property
    def n_users(self) -> int:
        return len(self.user_ids)

    @property
    def n_items(self) -> int:
        return len(self.catalogue)

    @property
    def n_ratings(self) -> int:
        return len(self.values)

    def title(self, item_id: str) -> str:
        """Return an item's title as it is shown: "The Matrix (1999)"."""
        return self.catalogue.label(self.catalogue.index(as_id(item_id), with_new=True))

    @cached_property
    def user_counts(self) -> Ints:
        return np.diff(self.starts)

    def rows(self, user: int) -> slice:
        return slice(int(self.starts[user]), int(self.starts[user + 1]))

    def of_users(self, keep: Bools) -> "Ratings":
        """Return the marked users' ratings, without times. Item indices stay as they are."""
        if keep.all():
            return replace(self, times=None)
        rows = np.repeat(keep, self.user_counts)
        return replace(
            self,
            user_ids=tuple(self.user_ids[user] for user in np.flatnonzero(keep)),
            starts=np.concatenate(([0], np.cumsum(self.user_counts[keep]))),
            items=self.items[rows],
            values=self.values[rows],
            times=None,
            attributes=tuple(replace(each, codes=each.codes[keep]) for each in self.attributes),
        )

    def __repr__(self) -> str:
        counts = f"{self.n_ratings:,} by {self.n_users:,} users of {self.n_items:,} items"
        return f"<Ratings {self.name!r}: {counts}>"
