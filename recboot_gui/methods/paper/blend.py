"""The paper's predictor: the nodes a person has reached, blended across the trees."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Answer, Scale
from recboot_gui.interview.predictor import Forecast, Predictions, Predictor, step_counts
from recboot_gui.methods.paper.node_means import Shifts
from recboot_gui.methods.paper.settings import PaperSettings
from recboot_gui.questions.evidence import Evidence
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class Blend(Predictor):
    variety = 0

    settings: PaperSettings
    scale: Scale
    global_mean: float
    root: Floats  # float64 (items)
    trees: tuple[Tree, ...]
    shifts: tuple[Shifts, ...]

    @property
    def shown_distinctiveness(self) -> float:
        return self.settings.distinctiveness

    def forecast(self, evidence: Evidence, steps: Sequence[int] | None = None) -> "BlendForecast":
        return BlendForecast(self, evidence.answers, step_counts(evidence, steps))

    def forecast_each(self, items: Ints, answers: Ints) -> Predictions:
        if len(self.trees) > 1:
            return super().forecast_each(items, answers)
        given = map(dict, map(zip, items.tolist(), answers.tolist()))
        return MeansTable(
            self, self.node_ratings(0, np.array(list(map(self.trees[0].walk, given))))
        )

    def alone(self, index: int) -> "Blend":
        return replace(self, trees=(self.trees[index],), shifts=(self.shifts[index],))

    def without_nodes(self, kept: Sequence[Bools]) -> "Blend":
        return replace(self, shifts=tuple(map(Shifts.only, self.shifts, kept)))

    def node_ratings(self, index: int, nodes: Ints) -> Floats:
        """Return float32 (nodes, items)."""
        exact = self.shifts[index].predictions(self.trees[index], self.root, nodes)
        predictions = exact.astype(np.float32)
        return predictions.clip(self.scale.low, self.scale.high, out=predictions)


class MeansTable(Forecast):
    """Rows of predicted ratings, ranked as the paper ranks them."""

    def __init__(self, blend: Blend, table: Floats) -> None:
        self._blend, self._table = blend, table

    def ratings(self, items: Ints) -> Floats:
        scale = self._blend.scale
        return self._table.take(items, axis=1).clip(scale.low, scale.high)

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        if distinctiveness is None:
            distinctiveness = self._blend.settings.distinctiveness
        return self._table - (distinctiveness * self._blend.root).astype(np.float32)


class BlendForecast(MeansTable):
    def __init__(self, blend: Blend, given: Mapping[int, Answer], steps: Ints) -> None:
        self._blend, settings = blend, blend.settings
        self._place_of = {item: place for place, item in enumerate(given)}
        worth = {
            Answer.LIKE: settings.like_weight,
            Answer.DISLIKE: settings.dislike_weight,
            Answer.UNKNOWN: settings.unknown_weight,
        }
        self._lineages = [np.array(tree.lineage(tree.walk(given))) for tree in blend.trees]
        self._depths = np.empty((len(blend.trees), len(steps)), np.int64)
        weights = np.empty(self._depths.shape)
        for index, (tree, lineage) in enumerate(zip(blend.trees, self._lineages, strict=True)):
            items = tree.items[lineage[:-1], 0].tolist()
            # A node is reached once every question above it has been answered.
            reached_at = np.maximum.accumulate([0] + [self._place_of[item] + 1 for item in items])
            self._depths[index] = np.searchsorted(reached_at, steps, side="right") - 1
            totals = np.cumsum([0.0] + [worth[given[item]] for item in items])
            weights[index] = totals[self._depths[index]] ** 2
        weights[:, (weights.sum(axis=0) == 0) | (settings.blend == "mean")] = 1
        self._weights = weights / weights.sum(axis=0)
        self._table = self._blend_nodes()

    def _blend_nodes(self) -> Floats:
        blend = self._blend
        blended = np.zeros((self._depths.shape[1], len(blend.root)), np.float32)
        for index in range(len(blend.trees)):
            depths, rows = np.unique(self._depths[index], return_inverse=True)
            mixing = np.eye(len(depths), dtype=np.float32)[rows]
            mixing *= self._weights[index][:, None]
            blended += mixing @ blend.node_ratings(index, self._lineages[index][depths])
        return blended

    def ratings(self, items: Ints) -> Floats:
        scale = self._blend.scale
        return self._table[:, items].astype(float).clip(scale.low, scale.high)

    def ranking_effects(self, items: Ints, distinctiveness: float | None = None) -> Floats:
        effects = np.zeros((len(self._place_of), len(items)))
        for index, (tree, lineage) in enumerate(
            zip(self._blend.trees, self._lineages, strict=True)
        ):
            for node in lineage[1 : self._depths[index, -1] + 1]:
                place = self._place_of[int(tree.items[tree.parent[node], 0])]
                shift = self._blend.shifts[index].at(node, items)
                effects[place] += self._weights[index, -1] * shift
        return effects
