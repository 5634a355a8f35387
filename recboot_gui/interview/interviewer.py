"""All that an interview needs, and whatever can learn it from ratings."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Protocol

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Ratings
from recboot_gui.interview.arrivals import Arrivals
from recboot_gui.interview.policy import Policy
from recboot_gui.interview.predictor import SERIES_CAP, Predictor
from recboot_gui.system.parallel import Workers


class ListStyle(NamedTuple):
    distinctiveness: float | None = None  # None is the predictor's usual.
    variety: int = 0  # The most titles of one series in ten places; 0 is any number.


@dataclass(frozen=True, eq=False)
class Interviewer:
    """Any policy pairs with any predictor."""

    catalogue: Catalogue
    policy: Policy
    predictor: Predictor
    recommendable: Bools  # (every id in the catalogue)
    series: Ints  # (items): equal within a series; -1 outside any

    def worth_choosing(self, topics: Iterable[str]) -> tuple[str, ...]:
        """Leave out the topics in which nothing may be recommended."""
        rated = self.recommendable[: len(self.catalogue)]
        return tuple(topic for topic in topics if (self.catalogue.in_topic(topic) & rated).any())

    @cached_property
    def topics(self) -> tuple[str, ...]:
        """Those on offer."""
        return self.worth_choosing(self.predictor.topics)

    @cached_property
    def arrivals(self) -> Arrivals | None:
        return Arrivals.of(self.catalogue, self.predictor.topics)

    @property
    def shown_with(self) -> ListStyle:
        """How the kiosk lists."""
        return ListStyle(self.predictor.shown_distinctiveness, SERIES_CAP)


class Strategy(Protocol):
    def fit(self, training: Ratings, workers: Workers, monitor: Monitor) -> Interviewer: ...
