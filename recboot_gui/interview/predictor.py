"""What every predictor offers. The kiosk, node statistics and comparisons all go through it."""

from collections.abc import Sequence
from typing import Protocol

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.trees.tree import Route, Tree


class Forecast(Protocol):
    """Predictions for one person, a row for each of the steps asked for."""

    def ratings(self, items: Ints) -> Floats:
        """Return (steps, items), clipped to the scale."""

    def ranking(self, distinctiveness: float | None = None) -> Floats:
        """Return a new (steps, all items) array; higher is better.

        Distinctiveness runs from 0, safe favourites, to 1; None is the predictor's usual.
        """

    def rating_effects(self, items: Ints) -> Floats:
        """Return (answers, items): with no answers' prediction, they sum to the unclipped one."""

    def ranking_effects(self, items: Ints) -> Floats:
        """Return (answers, items): how far each answer lifts each item in the ranking."""


class Predictor(Protocol):
    @property
    def global_mean(self) -> float:
        """The prediction for an item never seen in training."""

    @property
    def distinctiveness(self) -> float:
        """What `Forecast.ranking` uses unless told otherwise."""

    def forecast(self, answers: Route, steps: Sequence[int] | None = None) -> Forecast:
        """Predict after the first `step` answers, for each step (None: once, after them all).

        No item may be answered twice. A step past the last answer counts as all of them.
        """

    def node_ratings(self, index: int, tree: Tree, nodes: Ints) -> Floats:
        """Return float32 (nodes, all items): what nodes of tree number `index` predict."""


def step_counts(answers: Route, steps: Sequence[int] | None) -> Ints:
    return np.minimum([len(answers)] if steps is None else steps, len(answers))
