"""The figures that a tree can be coloured by."""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.inspection.node_visits import NodeVisits
from recboot_gui.interview.metrics import FOUND, RMSE, Metric
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.trees.tree import ROOT, Tree

FEWEST_USERS = 5
FEWEST_RATINGS = 50


class Measure(StrEnum):
    CHANGE = auto()
    HELDOUT = auto()
    TRAINING = auto()
    GAP = auto()
    SHARE = auto()
    GAVE_UP = auto()
    VISITORS = auto()


OF_VISITORS = (Measure.GAVE_UP, Measure.VISITORS)
_LEAST_TOP_SHARE = 0.2  # Of those who gave up. A loss of 1% must not get the strongest colour.


# A signed scale ends between these shares of the root's training score. Were it stretched over
# however small the values are, mere noise would get the strongest colours.
_REACH = {
    RMSE: {Measure.CHANGE: (0.015, 0.05), Measure.GAP: (0.15, 0.4)},
    FOUND: {Measure.CHANGE: (0.3, 2.0), Measure.GAP: (0.5, 2.0)},
}


@dataclass(frozen=True, eq=False)
class Shading:
    measure: Measure
    values: Floats
    trusted: Bools  # Defined, and resting on enough ratings.
    low: float  # The ends of the scale. On a signed one, `low` is the better end.
    high: float

    @property
    def signed(self) -> bool:
        return self.measure in _REACH[RMSE]

    @property
    def positions(self) -> Floats:
        """Each value's place on the scale, 0 to 1."""
        return np.nan_to_num((self.values - self.low) / (self.high - self.low or 1e-9)).clip(0, 1)


def enough_training(tree: Tree) -> Bools:
    return (tree.users >= FEWEST_USERS) & (tree.ratings >= FEWEST_RATINGS)


def enough_heldout(stats: NodeStats) -> Bools:
    return (stats.heldout_users >= FEWEST_USERS) & (stats.heldout_ratings >= FEWEST_RATINGS)


def measures_of(stats: NodeStats | None, with_visitors: bool = False) -> list[Measure]:
    """Return those that say something about a tree, the most telling first."""
    measures = [Measure.SHARE]
    if stats is not None and stats.heldout_users[ROOT]:
        measures = [each for each in Measure if each not in OF_VISITORS]
    elif stats is not None:
        measures = [Measure.TRAINING, Measure.SHARE]
    return [*measures, *OF_VISITORS] if with_visitors else measures


def shade_by_visitors(measure: Measure, tree: Tree, visits: NodeVisits | None) -> Shading:
    """A node that nobody has reached has no value, and nor has any while `visits` is None."""
    visits = visits or NodeVisits(*np.zeros((2, len(tree)), np.int64))
    reached = np.where(visits.reached, visits.reached, np.nan)
    if measure is Measure.VISITORS:
        return Shading(measure, reached, visits.reached > 0, 0, max(int(visits.reached.max()), 1))
    shares, trusted = visits.gave_up / reached, visits.reached >= FEWEST_USERS
    return Shading(
        measure, shares, trusted, 0, float(shares[trusted].max(initial=_LEAST_TOP_SHARE))
    )


def shade(measure: Measure, tree: Tree, stats: NodeStats | None, metric: Metric) -> Shading:
    if stats is None or measure is Measure.SHARE:
        shares = tree.users / tree.users[ROOT]
        return Shading(Measure.SHARE, shares, np.ones(len(tree), dtype=bool), 0, 1)
    held, trained = enough_heldout(stats), enough_training(tree)
    values, enough = {
        Measure.CHANGE: (stats.change, held),
        Measure.HELDOUT: (stats.heldout_score, held),
        Measure.TRAINING: (stats.train_score, trained),
        Measure.GAP: (stats.heldout_score - stats.train_score, held & trained),
    }[measure]
    trusted = enough & np.isfinite(values)
    if reach := _REACH[metric].get(measure):
        least, most = np.multiply(reach, np.nan_to_num(stats.train_score[ROOT]))
        best = metric.better * float(np.abs(values[trusted]).max(initial=0).clip(least, most))
        return Shading(measure, values, trusted, best, -best)
    low, high = np.percentile(values[trusted], [2, 98]) if trusted.any() else (0, 1)
    return Shading(measure, values, trusted, float(low), float(high))
