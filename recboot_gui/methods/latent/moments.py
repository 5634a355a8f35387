"""How answers vary with each other and with what is to be predicted, in low rank.

Each item gives two indicators f, liked and disliked; unknown is (0, 0). A user's targets x are
taste factors and like patterns. Over the training users, G = Σ f fᵀ and H = Σ f xᵀ, both centred.
G is never stored: it is `loadings @ loadings.T` between items, and exact within one.
"""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.questions.evidence import NO_ITEM
from recboot_gui.system.parallel import kernel


@dataclass(frozen=True, eq=False)
class Moments:
    users: int
    ridge: float  # Added to G's diagonal before it is inverted.
    raters: Ints  # int64 (items)
    mean: Floats  # float32 (items, 2): of f
    own: Floats  # float32 (items, 2, 2): G within an item
    loadings: Floats  # float32 (items, 2, rank)
    cross: Floats  # float32 (items, 2, targets): H

    def best_known(self, allowed: Bools, count: int) -> Ints:
        """Return the `count` most-rated of the allowed items, in item order."""
        items = np.flatnonzero(allowed & (self.raters > 0))
        return np.sort(items[np.argsort(-self.raters[items], kind="stable")[:count]])

    def noise(self, items: Ints) -> Floats:
        """Return (items, 2, 2): what the low-rank part leaves of G + ridge."""
        loadings = self.loadings[items].astype(float)
        shared = loadings @ loadings.transpose(0, 2, 1)
        noise: Floats = self.own[items] - shared + self.ridge * np.eye(2)
        return noise

    def expected_targets(self, items: Ints, deviations: Floats) -> Floats:
        """Return Hᵀ (G + ridge)⁻¹ (f − mean) over each person's items: (people, sides, targets).

        `items` is (people, places), padded with NO_ITEM, and `deviations` (people, places, 2,
        sides) holds f − mean. The Woodbury identity keeps the cost linear in the places.
        """

        def stacked(table: Floats) -> Floats:
            return table.reshape(len(items), 2 * items.shape[1], table.shape[3])

        distinct, places = np.unique(items, return_inverse=True)
        precision = np.linalg.inv(self.noise(distinct)) * (distinct != NO_ITEM)[:, None, None]
        loadings = stacked(self.loadings[items].astype(float)).swapaxes(1, 2)
        weighted = stacked((precision @ self.loadings[distinct])[places])
        effects = stacked(precision[places] @ deviations)
        inner = np.eye(loadings.shape[1]) + loadings @ weighted
        effects -= weighted @ np.linalg.solve(inner, loadings @ effects)
        return effects.swapaxes(1, 2).astype(np.float32) @ stacked(self.cross[items])


class Candidates:
    """Some items' moments, ready to be asked what they would add to the questions so far."""

    def __init__(self, moments: Moments, items: Ints, emphasis: Floats) -> None:
        self.items = items
        self._moments, self._emphasis = moments, emphasis.astype(np.float32)
        self._own = moments.own[items]
        self._loadings = moments.loadings[items].reshape(-1, moments.loadings.shape[2])
        self._cross = moments.cross[items].reshape(-1, len(emphasis)) * self._emphasis

    def given(self, asked: Ints) -> tuple[Floats, Floats]:
        """Return g (items, 2, 2) and h (items, 2, targets), less what the asked items explain."""
        moments, rank = self._moments, self._loadings.shape[1]
        # By the Woodbury identity, so the cost is linear in the number asked.
        both = np.concatenate((moments.loadings[asked], moments.cross[asked] * self._emphasis), 2)
        weighted = np.linalg.solve(moments.noise(asked), both).reshape(-1, both.shape[2])
        products = moments.loadings[asked].reshape(-1, rank).T @ weighted
        explained = np.linalg.solve(np.eye(rank) + products[:, :rank], products)
        taken = self._loadings @ explained.astype(np.float32)
        g = self._own.copy()
        h = np.empty((len(self.items), 2, len(self._emphasis)), np.float32)
        _subtract(taken, self._loadings, self._cross, g, h)
        return g, h


@kernel
def _subtract(taken: Floats, loadings: Floats, cross: Floats, g: Floats, h: Floats) -> None:
    """A row of `taken` holds what is explained of an indicator's loadings, then of its cross."""
    rank = loadings.shape[1]
    for row in range(len(taken)):
        item, a = row // 2, row % 2
        for b in range(2):
            total = np.float32(0)
            for k in range(rank):
                total += taken[row, k] * loadings[2 * item + b, k]
            g[item, a, b] -= total
        own, out = taken[row, rank:], h[item, a]
        for k in range(len(out)):
            out[k] = cross[row, k] - own[k]


def latent_gain(g: Floats, h: Floats, ridge: float) -> Floats:
    """Return trace(hᵀ (g + ridge)⁻¹ h) for each item: the squared error that asking removes."""
    hh = np.einsum("iat,ibt->iab", h, h).astype(float)
    a, b, c = g[:, 0, 0] + ridge, g[:, 0, 1], g[:, 1, 1] + ridge
    removed = c * hh[:, 0, 0] - 2 * b * hh[:, 0, 1] + a * hh[:, 1, 1]
    gain: Floats = removed / np.maximum(a * c - b * b, ridge**2)
    return np.maximum(gain, 0)


def leverage(g: Floats, h: Floats, ridge: float) -> Floats:
    """Return β βᵀ (items, 2, 2), β = (g + ridge)⁻¹ h. Answers with covariance C move the estimated
    targets, squared, by the sum of C times this.
    """
    product = np.empty(g.shape)
    _fill_leverage(g, h, float(ridge), product)
    return product


@kernel
def _fill_leverage(g: Floats, h: Floats, ridge: float, out: Floats) -> None:
    for item in range(len(g)):
        a, b, c = g[item, 0, 0] + ridge, g[item, 0, 1], g[item, 1, 1] + ridge
        scale = 1 / max(a * c - b * b, ridge**2)
        likes = both = dislikes = 0.0
        for k in range(h.shape[2]):
            like = scale * (c * h[item, 0, k] - b * h[item, 1, k])
            dislike = scale * (a * h[item, 1, k] - b * h[item, 0, k])
            likes += like * like
            both += like * dislike
            dislikes += dislike * dislike
        out[item, 0, 0], out[item, 1, 1] = likes, dislikes
        out[item, 0, 1] = out[item, 1, 0] = both


def familiarity(answer_chance: Floats, familiar: float) -> Floats:
    """Return the factor by which the `familiar` setting scales a question's gain."""
    factor: Floats = answer_chance ** (2 * familiar)
    return factor


def indicator_covariance(counts: Floats, total: float) -> Floats:
    """Return the centred (items, 2, 2) sums of indicators set `counts` times among `total`."""
    covariance: Floats = counts[:, :, None] * (np.eye(2) - counts[:, None, :] / total)
    return covariance
