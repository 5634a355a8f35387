"""Which titles to ask next: greedily, each for what it adds to those already on the page."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.methods.pages.posterior import Population, Posterior
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import kernel
from recboot_gui.trees.search import TIE

_VARIANCE_RIDGE = 0.01  # Discounts titles that hardly anyone would know.
_LEAST_VARIANCE = 0.005
_RANKING_GROWTH = 0.08  # With each answer; the first ones settle how kindly a person rates.
_SERIES_ASKED = 0.5  # The factor on a title whose series was on an earlier page.
_LEAST_GAIN = 1e-12  # So that a page is filled even when nothing is left to learn.
_STEERING = 0.45  # The power of a topic's lift on a gain: below 1, pages are not on it alone.
_POOLS_KEPT, _PAGES_KEPT = 8, 2000


class Pool(NamedTuple):
    """The candidates, in item order."""

    items: Ints
    marking: Floats  # (items, types)
    lifts: Floats | float = 1.0  # (items): from the chosen topics


@dataclass(frozen=True, eq=False)
class Chooser:
    population: Population
    settings: PageSettings
    series: Ints

    def best_known(self, allowed: Bools, count: int, lifts: Floats | float = 1.0) -> Ints:
        items = np.flatnonzero(allowed)
        fame = (self.population.items.raters * lifts)[items]
        return np.sort(items[np.argsort(-fame, kind="stable")[:count]])

    def pool_size(self, asked: int) -> int:
        """A long interview outgrows the pool."""
        size = self.settings.pool_size
        while size < 2 * (asked + self.settings.page_size):
            size *= 2
        return size


class Draft:
    """One page in the making, for people in the states of a posterior's rows, by their shares.

    A title's gain has two parts: how far learning whether the person knows it would move their
    expected outlook, and how much its verdict would narrow their taste, if they do know it.
    """

    def __init__(
        self, chooser: Chooser, pool: Pool, people: Posterior, shares: Floats, asked: Sequence[int]
    ) -> None:
        population, settings, weights = chooser.population, chooser.settings, people.weights
        self.items: list[int] = []
        self.gain = 0.0
        self._pool, self._weights, self._shares = pool, weights, shares
        self._series = chooser.series[pool.items]
        before = np.array(asked, np.int64)[:, None]
        self._open = (pool.items != before).all(axis=0)
        repeated = (self._series >= 0) & (self._series == chooser.series[before]).any(axis=0)

        outlooks = population.types.outlooks.T
        rows = np.empty((len(weights), 2 + len(outlooks), weights.shape[1]))
        rows[:, 0], rows[:, 1] = weights, people.rater_weights if population.tastes else 0
        np.subtract(outlooks, (weights @ outlooks.T)[:, :, None], out=rows[:, 2:])
        rows[:, 2:] *= weights[:, None, :]
        # One pass over the pool's table, which is too large for the processor's cache.
        sums = (rows.reshape(-1, rows.shape[2]) @ pool.marking.T).reshape(*rows.shape[:2], -1)
        self._chances = chances = sums[:, 0]
        self._moves = sums[:, 2:].copy()  # (people, views, candidates): covariances with the mark
        self._variances = chances * (1 - chances) + _VARIANCE_RIDGE
        self._explained: list[Floats] = []
        self._factors = chances ** (2 * settings.familiar) * pool.lifts
        self._factors *= np.where(repeated, _SERIES_ASKED, 1)

        self._taste: _TasteGains | None = None
        self._ranking_weight = 1.0
        if population.tastes:
            self._taste = _TasteGains(people, pool.items, sums[:, 1], 1 - settings.ranking_weight)
            self._ranking_weight = settings.ranking_weight * (1 + _RANKING_GROWTH * len(asked))

    def own_gains(self) -> Floats:
        """Return (people, candidates): what each would add to the page."""
        moved = np.einsum("pvi,pvi->pi", self._moves, self._moves) / self._variances
        own = self._ranking_weight * moved + (self._taste.gains() if self._taste else 0)
        gains: Floats = (own + _LEAST_GAIN) * self._factors
        return gains

    def gains(self) -> Floats:
        return self._shares @ self.own_gains()

    def shared_part(self, size: int) -> float:
        """Return what the titles that are best for all gain, as a share of each one's own best."""
        own = self.own_gains() * self._open
        apart = self._shares @ np.sort(own, axis=1)[:, -size:].sum(axis=1)
        return float(np.sort(self._shares @ own)[-size:].sum() / apart) if apart else 1.0

    def fill(self, size: int, candidates: Bools | bool = True) -> None:
        """Add the best titles. Of near ties, the item first in the file wins."""
        while len(self.items) < size and (open_now := self._open & candidates).any():
            gains = np.where(open_now, self.gains(), -1)
            place = int(np.argmax(gains >= gains.max() * (1 - TIE)))
            self.add(place, gains[place], last=len(self.items) == size - 1)

    def add(self, place: int, gain: float, last: bool = False) -> None:
        self.items.append(int(self._pool.items[place]))
        self.gain += float(gain)
        self._open[place] = False
        if self._series[place] >= 0:
            self._open[self._series == self._series[place]] = False
        if last:
            return
        marking, chances = self._pool.marking, self._chances
        # Unlike @, dot lets other threads run however few results there are.
        shared = np.dot(self._weights * marking[place], marking.T)
        shared -= chances * chances[:, place, None]
        for earlier in self._explained:
            shared -= earlier * earlier[:, place, None]
        deviation = np.sqrt(self._variances[:, place, None])
        shared /= deviation
        self._explained.append(shared)
        _take_away(self._moves, self._moves[:, :, place] / deviation, shared)
        self._variances = np.maximum(self._variances - shared**2, _LEAST_VARIANCE)
        if self._taste:
            self._taste.add(place)


class _TasteGains:
    def __init__(self, people: Posterior, items: Ints, chances: Floats, weight: float) -> None:
        population, tastes = people.population, people.population.tastes
        assert tastes
        self._vectors, self._noise = tastes.vectors[items].T.copy(), tastes.readings[items, 2]
        self._moves = people.covariance @ self._vectors  # (people, factors, candidates)
        self._chances = chances
        # Whoever rates more makes up more of the rating error.
        activity = (people.weights @ population.types.activity)[:, None]
        self._weights = weight * activity * self._chances / tastes.variance

    def gains(self) -> Floats:
        variances = np.einsum("pfi,fi->pi", self._moves, self._vectors) + self._noise
        gains: Floats = np.einsum("pfi,pfi->pi", self._moves, self._moves) / variances
        return self._weights * gains

    def add(self, place: int) -> None:
        move = self._moves[:, :, place]
        share = self._chances[:, place] / (move @ self._vectors[:, place] + self._noise[place])
        _take_away(self._moves, share[:, None] * move, move @ self._vectors)


@kernel
def _take_away(moves: Floats, columns: Floats, rows: Floats) -> None:
    """Subtract from each person's table the outer product of their column and their row."""
    for person in range(len(moves)):
        for view in range(moves.shape[1]):
            own, row, factor = moves[person, view], rows[person], columns[person, view]
            for candidate in range(len(row)):
                own[candidate] -= factor * row[candidate]


@dataclass(frozen=True, eq=False)
class OwnPages:
    """Pages for one person, from their own answers: past a leaf, or off the tree."""

    chooser: Chooser
    allowed: Bools
    believed: Callable[[Evidence], Posterior]
    lifts: Callable[[Sequence[str]], Floats]
    _pages: dict[Hashable, list[int]] = field(default_factory=dict)

    def page(self, evidence: Evidence, room: int) -> list[int]:
        """Many people answer their first pages alike, so recent choices are remembered."""
        size, topics = min(room, self.chooser.settings.page_size), frozenset(evidence.topics)
        said = evidence.answers, evidence.ratings, evidence.attributes
        key = size, topics, *(tuple(sorted(each.items())) for each in said)
        if (page := self._pages.get(key)) is None:
            asked = list(evidence.answers)
            pool = self._pools(topics, self.chooser.pool_size(len(asked)))
            draft = Draft(self.chooser, pool, self.believed(evidence), np.ones(1), asked)
            draft.fill(size)
            if len(self._pages) >= _PAGES_KEPT:
                self._pages.clear()
            page = self._pages[key] = draft.items
        return list(page)

    @cached_property
    def _pools(self) -> Callable[[frozenset[str], int], Pool]:
        chooser, allowed, lifted = self.chooser, self.allowed, self.lifts

        @lru_cache(_POOLS_KEPT)
        def pool(topics: frozenset[str], size: int) -> Pool:
            lifts = lifted(sorted(topics))
            items = chooser.best_known(allowed, size, lifts)
            return Pool(items, chooser.population.marking(items), lifts[items] ** _STEERING)

        return pool
