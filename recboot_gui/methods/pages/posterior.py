"""From answers to what is believed of a person: weights on the types, and a Gaussian taste.

Each answer adds a row of terms to a tally, and all that follows depends on the sum alone. So
the order of answers cannot matter, and leaving one out tells exactly what it did.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer, Scale
from recboot_gui.methods.pages.tables import Items, Tastes, Trust, Types
from recboot_gui.system.parallel import kernel

EVERY_ITEM = slice(None)
_LEAST_CHANCE = 1e-6  # No single answer rules a type out.
_LARGEST_LOG_ODDS = 500  # Past it, the odds overflow.
_ITEMS_READY = 1500
_LEAST_CHANGE = 0.05  # No score falls below this share of the usual one.
_MOST_LEAN = 10.0
_OBSCURITY_GUARD = 0.1  # Distinctive picks divide by the usual score plus this share of the best.
_FAINTEST_LIKE, _STRONGEST_LIKE = 0.75, 1.5  # Of graded likes; a plain one counts 1.


class Tally(NamedTuple):
    """A row for each answer, or for each sum of answers."""

    known: Floats  # (rows, 1): likes and dislikes
    knowing: Floats  # (rows, types): the log-likelihood of what is known and unknown
    verdicts: Floats  # (rows, types): that of liking or disliking what is known
    echo: Floats  # (rows, patterns)
    genres: Floats  # (rows, genres)
    precision: Floats  # (rows, factors²): Σ v vᵀ / variance
    pull: Floats  # (rows, factors): Σ v · reading / variance

    def summed(self, included: Any) -> "Tally":
        """`included` (sums, rows) holds ones and zeros, dense or sparse."""
        return Tally(*(included @ terms for terms in self))


@dataclass(frozen=True, eq=False)
class Population:
    """What was learned from the training users."""

    scale: Scale
    types: Types
    items: Items
    tastes: Tastes | None  # None on a log.
    trust: Trust

    def marking(self, items: Ints) -> Floats:
        """Return (items, types): the chance of a like or a dislike."""
        rows, table = self._usual_markings
        marking, missing = table[rows[items]], np.flatnonzero(rows[items] < 0)
        if len(missing):
            marking[missing] = self._marking(items[missing])
        return marking

    def terms(self, items: Ints, answers: Ints, grades: Floats | None = None) -> Tally:
        """Return a row for each answer. `grades` holds ratings, and NaN where none was given."""
        tastes, trust, marking = self.tastes, self.trust, self.marking(items)
        liked = answers == Answer.LIKE
        known = (answers != Answer.UNKNOWN if tastes else liked)[:, None]
        knowing = np.log(np.where(known, marking, 1 - marking))
        strength = np.where(liked, 1, trust.dislike)
        verdicts, precision, pull = np.zeros_like(knowing), knowing[:, :0], knowing[:, :0]
        if tastes:
            vectors, (above, below, variance) = tastes.vectors[items], tastes.readings[items].T
            rows = np.flatnonzero(known)
            odds = trust.verdict * vectors[rows] @ tastes.of_types.T
            odds += tastes.like_odds[items[rows], None]
            verdicts[rows] = -np.log(1 + _odds_against(np.where(liked[rows, None], odds, -odds)))
            reading = np.where(liked, above, below)
            if grades is not None:
                graded = ~np.isnan(grades)
                reading = np.where(graded, (grades - tastes.means[items]) / tastes.spread, reading)
                variance = np.where(graded, tastes.noise, variance)
                strength = np.where(graded & liked, self._strength(grades), strength)
            weighted = known * vectors / variance[:, None]
            squares = weighted[:, :, None] * vectors[:, None, :]
            precision = squares.reshape(len(items), vectors.shape[1] ** 2)
            pull = weighted * reading[:, None]
        strength = known * strength[:, None]
        echo = strength * self.items.loudness[items, None] * self.items.patterns[items]
        genres = strength * self.items.genres[items]
        return Tally(1.0 * known, knowing, verdicts, echo, genres, precision, pull)

    @cached_property
    def leaned_on(self) -> Floats:
        """(items, genres + factors)"""
        genres = self.items.genres
        return np.hstack((genres, self.tastes.vectors)) if self.tastes else genres

    def _marking(self, items: Ints) -> Floats:
        against = _odds_against(self.items.knowing[items] @ self.types.traits.T)
        return _LEAST_CHANCE + (self.trust.recall - _LEAST_CHANCE) / (1 + against)

    @cached_property
    def _usual_markings(self) -> tuple[Ints, Floats]:
        """The best-known items' chances, kept ready: each item's row (or -1), and the table."""
        items = np.argsort(-self.items.raters, kind="stable")[:_ITEMS_READY]
        rows = np.full(len(self.items.raters), -1)
        rows[items] = np.arange(len(items))
        return rows, self._marking(items)

    def _strength(self, grades: Floats) -> Floats:
        room = self.scale.high - self.scale.like_from
        if room <= 0:
            return np.ones(len(grades))
        share = (grades - self.scale.like_from) / room
        return _FAINTEST_LIKE + (_STRONGEST_LIKE - _FAINTEST_LIKE) * share


@dataclass(frozen=True, eq=False)
class Posterior:
    """What is believed after each row of a tally."""

    population: Population
    tally: Tally
    clues: Floats | float = 0.0  # (types) or (rows, types): from topics and attributes

    @cached_property
    def weights(self) -> Floats:
        """(rows, types), each row summing to 1."""
        trust, tally = self.population.trust, self.tally
        power = trust.power / (1 + trust.fading * tally.known)
        return self._weighed(self.population.types.sizes, power * (tally.knowing + tally.verdicts))

    @cached_property
    def rater_weights(self) -> Floats:
        """The same by ratings, not users, and without the verdicts, which update the taste."""
        types, power = self.population.types, self.population.trust.taste_power
        return self._weighed(types.sizes * types.activity, power * self.tally.knowing)

    @cached_property
    def covariance(self) -> Floats:
        """(rows, factors, factors): of the taste."""
        return np.linalg.inv(self._tastes.precision + self._added_precision)

    def movements(self, items: Ints) -> Floats:
        """Return (rows, items): each predicted rating less the item's mean."""
        tastes, trust = self._tastes, self.population.trust.ratings
        taste = trust * tastes.spread * (self._prior_taste + self._taste_update)
        movements: Floats = taste @ tastes.vectors[items].T
        return movements

    def ratings(self, items: Ints) -> Floats:
        scale, ratings = self.population.scale, self.movements(items)
        ratings += self._tastes.means[items]
        return ratings.clip(scale.low, scale.high, out=ratings)

    def ranking(self, distinctiveness: float = 0.0, items: Ints | slice = EVERY_ITEM) -> Floats:
        """Return (rows, items) of positive scores, about in proportion to the chance of a like."""
        population, trust, tally = self.population, self.population.trust, self.tally
        ends = np.array([1 - distinctiveness, distinctiveness])
        patterns = self.weights @ population.types.patterns + ends @ trust.echo * tally.echo
        scores: Floats = patterns @ population.items.patterns[items].T
        leanings = ends @ trust.kinship * tally.genres / (1 + tally.known)
        if population.tastes:
            leanings = np.hstack((leanings, trust.lean * self._taste_update))
        usual = population.items.usual
        usual = usual[items] / (usual[items] + _OBSCURITY_GUARD * usual.max()) ** distinctiveness
        _change_to_scores(scores, leanings @ population.leaned_on[items].T, usual)
        return scores

    def _weighed(self, prior: Ints | Floats, log_likelihood: Floats) -> Floats:
        weights: Floats = log_likelihood + (np.log(prior) + self.clues)
        weights -= weights.max(axis=1, keepdims=True)
        np.exp(weights, out=weights)
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    @property
    def _tastes(self) -> Tastes:
        assert self.population.tastes
        return self.population.tastes

    @property
    def _added_precision(self) -> Floats:
        return self.tally.precision.reshape(-1, *self._tastes.precision.shape)

    @cached_property
    def _prior_taste(self) -> Floats:
        return self.rater_weights @ self._tastes.of_types

    @cached_property
    def _taste_update(self) -> Floats:
        added = self._added_precision
        surprise = self.tally.pull[:, :, None] - added @ self._prior_taste[:, :, None]
        return np.linalg.solve(self._tastes.precision + added, surprise)[:, :, 0]


@kernel
def _change_to_scores(changes: Floats, leans: Floats, usual: Floats) -> None:
    for row in range(len(changes)):
        for item in range(len(usual)):
            # exp(x) as exp(x / 64) ** 64, good to 13 digits. Unlike a call to exp, it vectorises.
            small, factor = min(max(leans[row, item], -_MOST_LEAN), _MOST_LEAN) / 64, 1.0
            for order in range(10, 0, -1):
                factor = 1 + factor * small * (1 / order)
            for _ in range(6):
                factor *= factor
            changes[row, item] = max(1 + changes[row, item], _LEAST_CHANGE) * factor * usual[item]


def _odds_against(log_odds: Floats) -> Floats:
    odds: Floats = np.exp(np.minimum(-log_odds, _LARGEST_LOG_ODDS))
    return odds
