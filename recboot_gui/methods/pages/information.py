"""What asking about each candidate would tell of a person, under the cluster model.

A title's gain has two parts: how far learning whether the person knows it would move their
expected top list, and how much their verdict would narrow their taste if they do know it. Both
are variances explained by a linear model of the answers, so once a title is on the page, what it
explains is taken out of every other candidate's gain, as in a pivoted Cholesky factorisation.
"""

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.methods.pages import constants
from recboot_gui.methods.pages.posterior import Posterior
from recboot_gui.methods.pages.settings import PageSettings
from recboot_gui.system.parallel import kernel

_LEAST_VARIANCE = 0.005  # Keeps a gain finite once a mark is all but explained.


class InformationGains:
    def __init__(
        self, people: Posterior, items: Ints, marks: Floats, settings: PageSettings, asked: Ints
    ) -> None:
        """`marks` is `mark_chances(items)`, and `asked` each person's number of answers."""
        model, weights = people.likelihood, people.weights
        axes = model.clusters.embedding.T
        rows = np.empty((len(weights), 2 + len(axes), weights.shape[1]), marks.dtype)
        rows[:, 0], rows[:, 1] = weights, people.rater_weights if model.rating_model else 0
        np.subtract(axes, (weights @ axes.T)[:, :, None], out=rows[:, 2:])
        rows[:, 2:] *= weights[:, None, :]
        # One pass over `marks`, which is too large for the processor's cache.
        sums = (rows.reshape(-1, rows.shape[2]) @ marks.T).reshape(*rows.shape[:2], -1)
        sums, weights = sums.astype(float, copy=False), weights.astype(marks.dtype, copy=False)
        self._marks, self._weights, self._people = marks, weights, np.arange(len(weights))
        self.chances: Floats = sums[:, 0]
        # (people, axes, candidates): of the person's place in the embedding with each mark.
        self._covariances = sums[:, 2:].copy()
        self._variances = np.maximum(self.chances * (1 - self.chances), _LEAST_VARIANCE)
        self._explained: list[Floats] = []
        self._taste: _TasteGains | None = None
        self._ranking_weight = np.ones((len(weights), 1))
        if model.rating_model:
            self._taste = _TasteGains(people, items, sums[:, 1], 1 - settings.ranking_weight)
            growth = 1 + constants.RANKING_GROWTH * asked[:, None]
            self._ranking_weight = settings.ranking_weight * growth

    def values(self) -> Floats:
        moved = np.einsum("pai,pai->pi", self._covariances, self._covariances) / self._variances
        values: Floats = self._ranking_weight * moved + (self._taste.values() if self._taste else 0)
        return values

    def add(self, places: Ints) -> None:
        marks, own = self._marks, (self._people, places, None)
        shared = np.dot(self._weights * marks[places], marks.T) - self.chances * self.chances[own]
        for earlier in self._explained:
            shared -= earlier * earlier[own]
        deviation = np.sqrt(self._variances[own])
        shared /= deviation
        self._explained.append(shared)
        columns = self._covariances[self._people, :, places] / deviation
        _subtract_outer(self._covariances, np.ascontiguousarray(columns), shared)
        self._variances = np.maximum(self._variances - shared**2, _LEAST_VARIANCE)
        if self._taste:
            self._taste.add(places)


class _TasteGains:
    """The fall in the variance of a person's taste, times the chance that they can answer."""

    def __init__(self, people: Posterior, items: Ints, chances: Floats, weight: float) -> None:
        clusters, model = people.likelihood.clusters, people.likelihood.rating_model
        assert model
        self._vectors, self._noise = model.vectors[items].T.copy(), model.pseudo_ratings[items, 2]
        self._covariances = people.covariance @ self._vectors  # (people, factors, candidates)
        self._chances = chances
        # Whoever rates more makes up more of the rating error.
        activity = (people.weights @ clusters.activity)[:, None]
        self._weights = weight * activity * chances / model.variance

    def values(self) -> Floats:
        variances = np.einsum("pfi,fi->pi", self._covariances, self._vectors) + self._noise
        values: Floats = np.einsum("pfi,pfi->pi", self._covariances, self._covariances) / variances
        return self._weights * values

    def add(self, places: Ints) -> None:
        people = np.arange(len(self._chances))
        column = np.ascontiguousarray(self._covariances[people, :, places])
        along = column @ self._vectors
        share = self._chances[people, places] / (along[people, places] + self._noise[places])
        _subtract_outer(self._covariances, share[:, None] * column, along)


@kernel
def _subtract_outer(tables: Floats, columns: Floats, rows: Floats) -> None:
    """Subtract from each person's table the outer product of their column and their row."""
    for person in range(len(tables)):
        for axis in range(tables.shape[1]):
            own, row, factor = tables[person, axis], rows[person], columns[person, axis]
            for candidate in range(len(row)):
                own[candidate] -= factor * row[candidate]
