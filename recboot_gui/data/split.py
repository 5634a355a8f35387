"""One dataset divided by user: those trained on, and those kept out to test on."""

from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.core.settings import MAX_SEED, Checked, setting
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.item_order import places_in
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.roster import Roster

SCORED_SHARE = 0.25

_MOST_FOLDS = 10


@dataclass(frozen=True)
class Split(Checked):
    """Which users are kept out of training. Models with the same split can be compared."""

    holdout: float = setting(
        0.25,
        "Users held out",
        "Share of users kept out of training, to test on.",
        high=0.9,
        advanced=False,
    )
    split_seed: int = setting(0, "Split seed", "Decides which users are held out.", high=MAX_SEED)


class Role(IntEnum):
    TRAINING = 0
    VALIDATION = 1  # Held out, and shown while debugging a tree.
    UNSEEN = 2  # Held out, and shown nowhere but in a comparison.


@dataclass(frozen=True, eq=False)
class HeldOut:
    """The same users twice: the ratings they answer from, and those they are scored on.

    Everyone here has at least one scored rating. On a log, users pick every like that they are
    shown, so they answer from both parts; unless the latest are wanted, all rows are scored.
    """

    known: Ratings
    scored: Ratings

    @property
    def n_users(self) -> int:
        return self.scored.n_users

    @cached_property
    def answering(self) -> Ratings:
        """The ratings that the users answer from."""
        known, scored = self.known, self.scored
        if known.graded:
            return known
        users = np.concatenate(
            [np.repeat(np.arange(self.n_users), p.user_counts) for p in (known, scored)]
        )
        items, values = np.append(known.items, scored.items), np.append(known.values, scored.values)
        order = np.lexsort((items, users))
        order = order[items[order] < known.n_items]  # A scored item may lie past the catalogue.
        starts = np.searchsorted(users[order], np.arange(self.n_users + 1))
        return replace(known, starts=starts, items=items[order], values=values[order])

    def for_catalogue(self, catalogue: Catalogue) -> "HeldOut":
        """Number the items as a model of other ratings does.

        It can ask nothing about the items that it lacks, and is scored on them all the same.
        """
        if catalogue.ids == self.known.catalogue.ids:
            return self
        places = places_in(self.known.catalogue, catalogue)
        lacking = places < 0
        places[lacking] = len(catalogue.ids) + np.arange(lacking.sum())
        known, scored = (_renumbered(each, places, catalogue) for each in (self.known, self.scored))
        return HeldOut(_of_rows(known, known.items < len(catalogue)), scored)


@dataclass(frozen=True, eq=False)
class SplitRatings:
    """Ratings under a split. Parts are built on first use, so keep the object."""

    ratings: Ratings
    split: Split
    fold: int = 0  # Which of `folds` is held out. A project's models are all trained under 0.
    roster: Roster | None = None  # Until the ratings are first updated, it is their own order.

    def under(self, split: Split) -> "SplitRatings":
        return self if split == self.split else replace(self, split=split, fold=0)

    @cached_property
    def folds(self) -> list[Ints]:
        """Every place of the roster once: those held out, then the rest in parts of like size."""
        first, *later = self.roster.cohorts if self.roster else (self.ratings.n_users,)
        share, seed = self.split.holdout, self.split.split_seed
        size = min(round(share * first), first - 1)
        order = np.random.default_rng(seed).permutation(first)
        held, rest, start = [order[:size]], [order[size:]], first
        parts = min(max(round(first / max(size, 1)), 2), _MOST_FOLDS)
        for number, count in enumerate(later, 1):
            random = np.random.default_rng((seed, number))
            # Rounded at random, so that users who come one at a time are held out as often.
            order, size = start + random.permutation(count), int(share * count + random.random())
            held.append(order[:size])
            rest.append(order[size:])
            start += count
        return [np.concatenate(held), *np.array_split(np.concatenate(rest), parts - 1)]

    @cached_property
    def roles(self) -> Ints:
        held = self.folds[self.fold]
        roles = np.full(sum(map(len, self.folds)), Role.TRAINING, np.int8)
        roles[held[0::2]] = Role.VALIDATION
        roles[held[1::2]] = Role.UNSEEN
        return roles[self.roster.places] if self.roster else roles

    @cached_property
    def training(self) -> Ratings:
        return self.ratings.of_users(self.roles == Role.TRAINING)

    @cached_property
    def validation(self) -> HeldOut:
        return self.held_out(Role.VALIDATION)

    def held_out(self, only: Role | None = None, latest: bool = False) -> HeldOut:
        """Return the held-out users, scored on a random or on their latest quarter."""
        users = self.roles != Role.TRAINING if only is None else self.roles == only
        if latest and self.ratings.times is None:
            raise DataError("These ratings have no usable timestamps, so none is the latest.")
        return hold_out(self.ratings, users, self.split.split_seed, latest)


def hold_out(ratings: Ratings, users: Bools, seed: int, latest: bool = False) -> HeldOut:
    """Divide the marked users' ratings. A user's division does not depend on the other users'."""
    part = ratings.of_users(users)
    scored = np.zeros(part.n_ratings, dtype=bool)
    if not (ratings.graded or latest):
        return HeldOut(_of_rows(part, scored), part)
    for place, user in enumerate(np.flatnonzero(users).tolist()):
        own = scored[part.rows(place)]
        draws = np.random.default_rng((seed, user)).random(len(own) + 1)
        # Rounded at random, so that a quarter is scored on average even among light raters.
        count = int(SCORED_SHARE * len(own) + draws[-1])
        keys: list[Floats | Ints] = [draws[:-1]]
        if latest and ratings.times is not None:
            keys.append(ratings.times[ratings.rows(user)])
        own[np.lexsort(keys)[len(own) - count :]] = True
    known_part, scored_part = _of_rows(part, ~scored), _of_rows(part, scored)
    has_scored = scored_part.user_counts > 0
    return HeldOut(known_part.of_users(has_scored), scored_part.of_users(has_scored))


def _renumbered(ratings: Ratings, places: Ints, catalogue: Catalogue) -> Ratings:
    items = places[ratings.items].astype(np.int32)
    order = np.lexsort((items, np.repeat(np.arange(ratings.n_users), ratings.user_counts)))
    values = ratings.values[order]
    return replace(ratings, catalogue=catalogue, items=items[order], values=values, times=None)


def _of_rows(ratings: Ratings, keep: Bools) -> Ratings:
    starts = np.searchsorted(np.flatnonzero(keep), ratings.starts).astype(np.int64)
    return replace(ratings, starts=starts, items=ratings.items[keep], values=ratings.values[keep])
