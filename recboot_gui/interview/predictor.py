"""From answers to a ranking. The kiosk, node statistics and comparisons all go through this."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Scale
from recboot_gui.interview.policy import FollowUp
from recboot_gui.questions.evidence import Evidence
from recboot_gui.trees.settings import Settings

SERIES_CAP = 2
NO_RATINGS = "This model learned from a log without ratings, so it can rank but not predict one."


class Predictions(Protocol):
    """A row for each person, or for each step of one person's interview."""

    def ratings(self, items: Ints) -> Floats:
        """Return (rows, items), clipped to the scale."""

    def ranking(self) -> Floats:
        """Return a new (rows, all items) array; higher is better."""


class Forecast(ABC):
    """Predictions for one person, a row for each of the steps asked for."""

    @abstractmethod
    def ranking(self, distinctiveness: float | None = None) -> Floats:
        """Distinctiveness runs from 0, safe favourites, to 1; None is the predictor's usual."""

    def ratings(self, items: Ints) -> Floats:
        raise DataError(NO_RATINGS)

    def ranking_effects(self, items: Ints, distinctiveness: float | None = None) -> Floats | None:
        """Return (answers, then topics; items): how far each raised an item's last score."""
        return None

    def rating_effects(self, items: Ints) -> Floats | None:
        """Return (answers, items): with no answers' prediction, they sum to the unclipped one."""
        return None


class Predictor(ABC):
    """Immutable, and without rating rows. Only `forecast` is required."""

    scale: Scale
    global_mean: float  # The prediction for an item never seen in training.
    variety = SERIES_CAP  # The API's cap on a series, unless the caller names one.

    @abstractmethod
    def forecast(self, evidence: Evidence, steps: Sequence[int] | None = None) -> Forecast:
        """Predict after the first `step` answers, for each step (None: once, after them all).

        A step past the last answer counts as all of them. Topics and attributes always count.
        """

    def forecast_each(self, items: Ints, answers: Ints) -> Predictions:
        """Predict for many people from their items and plain answers, both (people, count).

        Override it to be faster; the results must be those of `forecast`.
        """
        return _Stacked([self.forecast(each) for each in map(Evidence.of, items, answers)])

    @property
    def has_ratings(self) -> bool:
        return True

    @property
    def topics(self) -> tuple[str, ...]:
        """Those that a person may choose."""
        return ()

    @property
    def attributes(self) -> Mapping[str, Sequence[str]]:
        """Those that a person may tell, with their values."""
        return {}

    @property
    def shown_distinctiveness(self) -> float:
        """Where the kiosk starts."""
        return 0.0

    def follow_up(self, settings: Settings, allowed: Bools, series: Ints) -> FollowUp | None:
        """Return where questions come from past a leaf, or None if the interview ends there."""
        return None

    def alone(self, index: int) -> "Predictor":
        """Return what predicts for the nodes of one tree, as if there were no others."""
        return self

    def without_nodes(self, kept: Sequence[Bools]) -> "Predictor":
        """Return a copy that holds nothing about the users in each tree's unmarked nodes."""
        return self


def step_counts(evidence: Evidence, steps: Sequence[int] | None) -> Ints:
    count = len(evidence.answers)
    return np.minimum([count] if steps is None else steps, count)


@dataclass(frozen=True)
class _Stacked:
    forecasts: list[Forecast]

    def ratings(self, items: Ints) -> Floats:
        return np.vstack([each.ratings(items) for each in self.forecasts])

    def ranking(self) -> Floats:
        return np.vstack([each.ranking() for each in self.forecasts])
