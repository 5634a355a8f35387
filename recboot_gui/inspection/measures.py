"""The figures that a tree can be coloured by."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.trees.tree import ROOT, Tree

FEWEST_USERS = 5
FEWEST_RATINGS = 50


class Measure(StrEnum):
    CHANGE = "Change from parent"
    HELDOUT = "Held-out RMSE"
    TRAINING = "Training RMSE"
    GAP = "Overfit gap"
    SHARE = "Share of users"


# A signed scale ends between these shares of the root's training RMSE. Were it stretched over
# however small the values are, mere noise would get the strongest colours.
_REACH = {Measure.CHANGE: (0.015, 0.05), Measure.GAP: (0.15, 0.4)}


@dataclass(frozen=True, eq=False)
class Shading:
    measure: Measure
    values: Floats
    trusted: Bools  # Defined, and resting on enough ratings.
    low: float
    high: float

    @property
    def signed(self) -> bool:
        return self.measure in _REACH

    @property
    def positions(self) -> Floats:
        """Each value's place on the scale, 0 to 1."""
        return np.nan_to_num((self.values - self.low) / max(self.high - self.low, 1e-9)).clip(0, 1)


def enough_training(tree: Tree) -> Bools:
    return (tree.users >= FEWEST_USERS) & (tree.ratings >= FEWEST_RATINGS)


def enough_heldout(stats: NodeStats) -> Bools:
    return (stats.heldout_users >= FEWEST_USERS) & (stats.heldout_ratings >= FEWEST_RATINGS)


def measures_of(stats: NodeStats | None) -> list[Measure]:
    """Return those that say something about a tree, the most telling first."""
    if stats is None:
        return [Measure.SHARE]
    return list(Measure) if stats.heldout_users[ROOT] else [Measure.TRAINING, Measure.SHARE]


def shade(measure: Measure, tree: Tree, stats: NodeStats | None) -> Shading:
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
    if measure in _REACH:
        least, most = np.multiply(_REACH[measure], np.nan_to_num(stats.train_score[ROOT]))
        reach = float(np.clip(np.abs(values[trusted]).max(initial=0), least, most))
        return Shading(measure, values, trusted, -reach, reach)
    low, high = np.percentile(values[trusted], [2, 98]) if trusted.any() else (0, 1)
    return Shading(measure, values, trusted, float(low), float(high))
