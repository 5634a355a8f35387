"""The paper's predictor: the nodes a person has reached, blended across the trees."""

from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Scale
from recboot_gui.interview.predictor import Items, Predictions, Predictor
from recboot_gui.methods.paper.node_means import Shifts
from recboot_gui.methods.paper.settings import PaperSettings
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.questions.question_set import BRANCHES
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Blend(Predictor):
    settings: PaperSettings
    scale: Scale
    global_mean: float
    root: Floats  # float64 (items)
    trees: tuple[Tree, ...]
    shifts: tuple[Shifts, ...]
    smoothing: float  # The one in the settings, or else the one that was chosen.
    anonymised: bool = True

    def predict(self, said: EvidenceBatch) -> "MeansTable":
        return MeansTable(self, self.ratings_at([tree.walk_all(said) for tree in self.trees]))

    def ratings_at(self, reached: list[Ints]) -> Floats:
        """Return float32 (people, items), given each person's node in each tree."""
        if len(reached) == 1:
            return self.node_ratings(0, reached[0])
        table = np.zeros((len(reached[0]), len(self.root)), np.float32)
        for index, weights in enumerate(self._weights(reached)):
            nodes, rows = np.unique(reached[index], return_inverse=True)
            table += weights[:, None] * self.node_ratings(index, nodes)[rows]
        return table.clip(self.scale.low, self.scale.high)

    def alone(self, index: int) -> "Blend":
        return replace(self, trees=(self.trees[index],), shifts=(self.shifts[index],))

    def node_ratings(self, index: int, nodes: Ints) -> Floats:
        """Return float32 (nodes, items)."""
        exact = self.shifts[index].predictions(self.trees[index], self.root, nodes)
        predictions = exact.astype(np.float32)
        return predictions.clip(self.scale.low, self.scale.high, out=predictions)

    def _weights(self, reached: list[Ints]) -> Floats:
        """Return (trees, people): the square of what the answers on each path are worth."""
        settings = self.settings
        worth = np.array([settings.like_weight, settings.dislike_weight, settings.unknown_weight])
        paths = (t.lineages[nodes, 1:] for t, nodes in zip(self.trees, reached, strict=True))
        weights = np.array([(worth[(p - 1) % BRANCHES] * (p > 0)).sum(axis=1) ** 2 for p in paths])
        weights[:, (weights.sum(axis=0) == 0) | (settings.blend == "mean")] = 1
        shares: Floats = (weights / weights.sum(axis=0)).astype(np.float32)
        return shares


@dataclass(frozen=True, eq=False)
class MeansTable(Predictions):
    """Predicted ratings, ranked as the paper ranks them: less a share of everyone's."""

    blend: Blend
    table: Floats  # (people, items)

    def ratings(self, items: Items) -> Floats:
        return self.table[:, items]

    def scores(self, items: Items, distinctiveness: float) -> Floats:
        return self.table[:, items] - (distinctiveness * self.blend.root[items]).astype(np.float32)
