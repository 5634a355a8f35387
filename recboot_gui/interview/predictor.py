"""From what people have said to scores and ratings. Every method fills this interface."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.core.errors import DataError
from recboot_gui.data.ratings import Scale
from recboot_gui.interview.neighbours import Neighbours
from recboot_gui.interview.policy import FollowUp
from recboot_gui.questions.evidence import EvidenceBatch
from recboot_gui.trees.settings import Settings

Items = Ints | slice
EVERY_ITEM = slice(None)  # Every rated item, that is. No predictor knows the others.

NO_RATINGS = "This model learned from a log without ratings, so it can rank but not predict one."


class Predictions(ABC):
    """What is predicted for some people. Each result has a row per person and a column per item."""

    @abstractmethod
    def scores(self, items: Items, distinctiveness: float) -> Floats:
        """Return the scores that a list is ordered by; higher is better.

        Distinctiveness runs from 0, safe favourites, to 1, what sets each person apart.
        """

    def ratings(self, items: Items) -> Floats:
        """Return predicted ratings, clipped to the scale."""
        raise DataError(NO_RATINGS)


class Predictor(ABC):
    """It is immutable, and holds no rating rows. Only `predict` is required."""

    scale: Scale
    global_mean: float  # The prediction for an item never seen in training.
    anonymised = True  # No figure stands for a few users. One from an old file may not be.
    vectorised = True  # If not, each rating is costly, and it is asked for no spare ones.

    @abstractmethod
    def predict(self, said: EvidenceBatch) -> Predictions:
        """Predict for each person in the batch. Nobody's result may depend on the others."""

    @property
    def neighbours(self) -> Neighbours | None:
        """Each item's nearest, if they were learned. Lists and their reasons use them."""
        return None

    @property
    def popularity(self) -> Floats | None:
        """(items): in proportion to how many training users know or like each, if that is kept."""
        return None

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

    def follow_up(self, settings: Settings, allowed: Bools, series: Ints) -> FollowUp | None:
        """Return where questions come from past a leaf, or None if the interview ends there."""
        return None

    def alone(self, index: int) -> "Predictor":
        """Return what predicts for the nodes of one tree, as if there were no others."""
        return self
