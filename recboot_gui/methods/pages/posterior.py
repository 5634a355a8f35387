"""From answers to a posterior over one person: weights on the clusters, and a Gaussian taste.

Each answer adds its own terms to a vector of sufficient statistics, and all that follows depends
on that sum alone. So the order of the answers cannot matter. docs/method.md has the equations.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate, pairwise
from typing import NamedTuple

import numpy as np
from scipy import sparse

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer, Scale
from recboot_gui.interview.neighbours import Neighbours
from recboot_gui.interview.predictor import Items
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.tables import Calibration, ItemTables, RatingModel, UserClusters
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch
from recboot_gui.system.parallel import kernel

# These only keep the arithmetic finite and the scores positive.
_LEAST_CHANCE = 1e-6
_LARGEST_LOG_ODDS = 500
_LEAST_CHANGE = 0.05
_MOST_LEAN = 16.0

_TERMS_KEPT = 2000


class Statistics(NamedTuple):
    """The sufficient statistics: one answer's terms, or a row of their sums for each person."""

    known: Floats  # (1): likes and dislikes
    exposure: Floats  # (clusters): the log-likelihood of what is known and what is not
    verdicts: Floats  # (clusters): that of liking or disliking what is known
    item_to_item: Floats  # (like factors): of the liked items, less the disliked ones
    genres: Floats  # (genres): the same
    precision: Floats  # (factors²): Σ v vᵀ / variance
    information: Floats  # (factors): Σ v · rating / variance


@dataclass(frozen=True, eq=False)
class Likelihood:
    """What was learned from the training users about how people answer."""

    scale: Scale
    clusters: UserClusters
    items: ItemTables
    rating_model: RatingModel | None  # None on a log.
    calibration: Calibration
    nearest: Neighbours | None  # Files of format 2 have none.

    def mark_chances(self, items: Ints | int) -> Floats:
        """Return (items, clusters): the chance that a member answers with a like or a dislike."""
        log_odds = self.items.exposure[items] @ self.clusters.features.T
        against: Floats = np.exp(np.minimum(-log_odds, _LARGEST_LOG_ODDS))
        return _LEAST_CHANCE + (self.calibration.recall - _LEAST_CHANCE) / (1 + against)

    def statistics(self, said: EvidenceBatch) -> Statistics:
        """Add up each person's terms. The sum goes in item order, so that it rounds alike."""
        people, places = np.nonzero(said.items != NO_ITEM)
        grades, grade_of = np.unique(said.ratings[people, places], return_inverse=True)
        shape = len(self.items.raters), len(Answer), max(len(grades), 1)
        given = said.items[people, places], said.answers[people, places], grade_of
        codes, columns = np.unique(np.ravel_multi_index(given, shape), return_inverse=True)
        items, answers, grade_of = (each.tolist() for each in np.unravel_index(codes, shape))
        graded = [None if np.isnan(each) else each for each in grades.tolist()]
        terms = list(map(self._kept_terms, items, answers, map(graded.__getitem__, grade_of)))
        rows = columns[np.lexsort((columns, people))], np.append(0, said.counts.cumsum())
        included = sparse.csr_array((np.ones(len(people)), *rows), (len(said), len(codes)))
        sums = included @ np.array(terms).reshape(len(codes), self._columns[-1].stop)
        return Statistics(*(sums[:, each] for each in self._columns))

    def terms(self, item: int, answer: int, grade: float | None) -> Statistics:
        """Return what one answer adds. `grade` is its rating, if one was given."""
        model, marks, liked = self.rating_model, self.mark_chances(item), answer == Answer.LIKE
        known = liked or (answer == Answer.DISLIKE and model is not None)
        strength = known * (self._like_strength(grade) if liked else constants.DISLIKE_WEIGHT)
        verdicts, precision, information = np.zeros(len(marks)), marks[:0], marks[:0]
        if model:
            vector, (above, below, variance) = model.vectors[item], model.pseudo_ratings[item]
            odds = model.like_odds[item] + constants.VERDICT_SLOPE * model.cluster_tastes @ vector
            verdicts = known * -np.logaddexp(0, -odds if liked else odds)
            rating = above if liked else below
            if grade is not None:
                rating, variance = (grade - model.means[item]) / model.spread, model.noise
            precision = known * np.outer(vector, vector).ravel() / variance
            information = known * vector * rating / variance
        return Statistics(
            known=np.array([known], float),
            exposure=np.log(marks if known else 1 - marks),
            verdicts=verdicts,
            item_to_item=strength
            * self.items.popularity_weights[item]
            * self.items.like_factors[item],
            genres=strength * self.items.genres[item],
            precision=precision,
            information=information,
        )

    @cached_property
    def lean_factors(self) -> Floats:
        """(items, genres + factors): what the exponent of a score is linear in."""
        genres = self.items.genres
        return np.hstack((genres, self.rating_model.vectors)) if self.rating_model else genres

    @cached_property
    def neighbour_changes(self) -> "sparse.csr_array[np.float64]":
        """(items, items): the relative change that a like makes in each neighbour's score."""
        assert self.nearest
        items, base = self.nearest.items, self.items.base_scores
        changes = self.nearest.similarities**constants.NEIGHBOUR_POWER * base.max() / base[items]
        liked, places = np.nonzero(items != NO_ITEM)
        cells = changes[liked, places], (liked, items[liked, places])
        return sparse.csr_array(cells, (len(base), len(base)))

    @cached_property
    def _kept_terms(self) -> Callable[[int, int, float | None], Floats]:
        """Interviews share most of their answers, so the terms of recent ones are remembered."""
        return lru_cache(_TERMS_KEPT)(lambda *answer: np.concatenate(self.terms(*answer)))

    @cached_property
    def _columns(self) -> list[slice]:
        widths = map(len, self.terms(0, Answer.UNKNOWN, None))
        return [slice(*ends) for ends in pairwise(accumulate(widths, initial=0))]

    def _like_strength(self, grade: float | None) -> float:
        ends = self.scale.like_from, self.scale.high
        if grade is None or ends[0] >= ends[1]:
            return 1.0
        return float(np.interp(grade, ends, constants.GRADE_RANGE))


@dataclass(frozen=True, eq=False)
class Posterior:
    """What is believed of each person in a batch."""

    likelihood: Likelihood
    said: EvidenceBatch
    opening: Floats  # (people, clusters): the log-likelihood of their topics and attributes

    @cached_property
    def statistics(self) -> Statistics:
        return self.likelihood.statistics(self.said)

    @cached_property
    def log_evidence(self) -> Floats:
        """(people): the log-likelihood of the answers, given the opening, over all clusters."""
        own, prior = self.statistics, self.opening + np.log(self.likelihood.clusters.sizes)
        return _log_sums(prior + own.exposure + own.verdicts) - _log_sums(prior)

    @cached_property
    def weights(self) -> Floats:
        """(people, clusters), each row summing to 1."""
        own, model = self.statistics, self.likelihood
        power = model.calibration.tempering / (1 + constants.TEMPERING_DECAY * own.known)
        return self._normalised(model.clusters.sizes, power * (own.exposure + own.verdicts))

    @cached_property
    def rater_weights(self) -> Floats:
        """The same by ratings, not users, and without the verdicts, which update the taste."""
        clusters = self.likelihood.clusters
        prior = clusters.sizes * clusters.activity
        return self._normalised(prior, constants.TASTE_TEMPERING * self.statistics.exposure)

    @cached_property
    def covariance(self) -> Floats:
        """(people, factors, factors): of the taste."""
        return np.linalg.inv(self._model.precision + self._added_precision)

    def ratings(self, items: Items) -> Floats:
        model, scale = self._model, self.likelihood.scale
        taste = self.likelihood.calibration.rating_scale * (self._prior_taste + self._taste_update)
        ratings: Floats = model.spread * taste @ model.vectors[items].T
        ratings += model.means[items]
        return ratings.clip(scale.low, scale.high, out=ratings)

    def scores(
        self, items: Items, distinctiveness: float, topic_leans: Floats | None = None
    ) -> Floats:
        """Return positive scores, about in proportion to the chance of a like.

        `topic_leans` (people, items) is added to their logarithms.
        """
        model, own = self.likelihood, self.statistics
        factors = self.weights @ model.clusters.like_factors
        factors += model.calibration.item_to_item * own.item_to_item
        scores: Floats = factors @ model.items.like_factors[items].T
        self._raise_neighbours(scores, items)
        similarity = np.interp(distinctiveness, (0, 1), constants.GENRE_SIMILARITY)
        leanings = similarity * own.genres / (1 + own.known)
        if model.rating_model:
            leanings = np.hstack((leanings, constants.RATING_LEAN * self._taste_update))
        base = model.items.base_scores
        popularity = base[items] + constants.OBSCURITY_GUARD * base.max()
        leans = leanings @ model.lean_factors[items].T
        if topic_leans is not None:
            leans += topic_leans
        _change_to_scores(scores, leans, base[items] / popularity**distinctiveness)
        return scores

    def _raise_neighbours(self, changes: Floats, items: Items) -> None:
        model, said = self.likelihood, self.said
        if model.nearest and (weight := model.calibration.neighbour_weight):
            people, places = np.nonzero(said.answers == Answer.LIKE)
            shares = weight / (1 + self.statistics.known[people, 0])
            shape = len(said), len(model.items.raters)
            likes = sparse.csr_array((shares, (people, said.items[people, places])), shape)
            raised = (likes @ model.neighbour_changes)[:, items].tocoo()
            changes[raised.row, raised.col] += raised.data

    def _normalised(self, prior: Ints | Floats, log_likelihood: Floats) -> Floats:
        weights: Floats = log_likelihood + self.opening
        weights -= weights.max(axis=1, keepdims=True)
        np.exp(weights, out=weights)
        weights *= prior
        weights /= weights.sum(axis=1, keepdims=True)
        return weights

    @property
    def _model(self) -> RatingModel:
        assert self.likelihood.rating_model
        return self.likelihood.rating_model

    @property
    def _added_precision(self) -> Floats:
        return self.statistics.precision.reshape(-1, *self._model.precision.shape)

    @cached_property
    def _prior_taste(self) -> Floats:
        return self.rater_weights @ self._model.cluster_tastes

    @cached_property
    def _taste_update(self) -> Floats:
        added = self._added_precision
        surprise = self.statistics.information[:, :, None] - added @ self._prior_taste[:, :, None]
        return np.linalg.solve(self._model.precision + added, surprise)[:, :, 0]


def _log_sums(logs: Floats) -> Floats:
    """scipy's logsumexp over each row, in a third of its time."""
    top = logs.max(axis=1)
    sums: Floats = top + np.log(np.exp(logs - top[:, None]).sum(axis=1))
    return sums


@kernel
def _change_to_scores(changes: Floats, leans: Floats, base: Floats) -> None:
    for row in range(len(changes)):
        for item in range(len(base)):
            # exp(x) as exp(x / 64) ** 64, good to 13 digits. Unlike a call to exp, it vectorises.
            small, factor = min(max(leans[row, item], -_MOST_LEAN), _MOST_LEAN) / 64, 1.0
            for order in range(10, 0, -1):
                factor = 1 + factor * small * (1 / order)
            for _ in range(6):
                factor *= factor
            changes[row, item] = max(1 + changes[row, item], _LEAST_CHANGE) * factor * base[item]
