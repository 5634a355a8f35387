"""The paper's predictor: the nodes a person has reached, blended across the trees."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer, Scale
from recboot_gui.interview.predictor import step_counts
from recboot_gui.methods.paper.node_means import Shifts
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import ROOT, Route, Tree


@dataclass(frozen=True, eq=False)
class Blend:
    settings: Settings
    scale: Scale
    global_mean: float
    root: Floats  # float64 (items)
    trees: tuple[Tree, ...]
    shifts: tuple[Shifts, ...]

    @property
    def distinctiveness(self) -> float:
        return self.settings.distinctiveness

    def forecast(self, answers: Route, steps: Sequence[int] | None = None) -> "BlendForecast":
        return BlendForecast(self, answers, step_counts(answers, steps))

    def node_ratings(self, index: int, tree: Tree, nodes: Ints) -> Floats:
        predictions = self.shifts[index].predictions(tree, self.root, nodes).astype(np.float32)
        return predictions.clip(self.scale.low, self.scale.high, out=predictions)


class BlendForecast:
    def __init__(self, blend: Blend, answers: Route, steps: Ints) -> None:
        self._blend, self._answers = blend, answers
        settings, given = blend.settings, dict(answers)
        self._place_of = {item: place for place, item in enumerate(given)}
        worth = {
            Answer.LIKE: settings.like_weight,
            Answer.DISLIKE: settings.dislike_weight,
            Answer.UNKNOWN: settings.unknown_weight,
        }
        self._lineages = [np.array(tree.lineage(tree.walk(given, ROOT))) for tree in blend.trees]
        self._depths = np.empty((len(blend.trees), len(steps)), np.int64)
        weights = np.empty(self._depths.shape)
        for index, (tree, lineage) in enumerate(zip(blend.trees, self._lineages, strict=True)):
            items = tree.question[lineage[:-1]].tolist()
            # A node is reached once every question above it has been answered.
            reached_at = np.maximum.accumulate([0] + [self._place_of[item] + 1 for item in items])
            self._depths[index] = np.searchsorted(reached_at, steps, side="right") - 1
            totals = np.cumsum([0.0] + [worth[given[item]] for item in items])
            weights[index] = totals[self._depths[index]] ** 2
        weights[:, (weights.sum(axis=0) == 0) | (settings.blend == "mean")] = 1
        self._weights = weights / weights.sum(axis=0)
        self._blended = self._blend_nodes()

    def _blend_nodes(self) -> Floats:
        blend = self._blend
        blended = np.zeros((self._depths.shape[1], len(blend.root)), np.float32)
        for index, tree in enumerate(blend.trees):
            depths, rows = np.unique(self._depths[index], return_inverse=True)
            mixing = np.eye(len(depths), dtype=np.float32)[rows]
            mixing *= self._weights[index][:, None]
            blended += mixing @ blend.node_ratings(index, tree, self._lineages[index][depths])
        return blended

    def ratings(self, items: Ints) -> Floats:
        scale = self._blend.scale
        return self._blended[:, items].astype(float).clip(scale.low, scale.high)

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        if distinctiveness is None:
            distinctiveness = self._blend.distinctiveness
        return self._blended - (distinctiveness * self._blend.root).astype(np.float32)

    def rating_effects(self, items: Ints) -> Floats:
        effects = np.zeros((len(self._answers), len(items)))
        for index, (tree, lineage) in enumerate(
            zip(self._blend.trees, self._lineages, strict=True)
        ):
            for node in lineage[1 : self._depths[index, -1] + 1]:
                place = self._place_of[int(tree.question[tree.parent[node]])]
                shift = self._blend.shifts[index].at(node, items)
                effects[place] += self._weights[index, -1] * shift
        return effects

    ranking_effects = rating_effects
