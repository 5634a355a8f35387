"""All that an interview needs: what to ask, how to predict, and the rules for the list."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.relations import previous_volumes
from recboot_gui.data.topics import decade_of
from recboot_gui.interview.cold_items import ColdItems
from recboot_gui.interview.policy import Policy
from recboot_gui.interview.predictor import Predictor
from recboot_gui.interview.ranking import Relations
from recboot_gui.interview.redaction import has_topic
from recboot_gui.questions.evidence import Choice


class ListStyle(NamedTuple):
    distinctiveness: float = 0.0  # From 0, safe favourites, to 1, what sets the person apart.
    variety: int = 2  # The most titles of one series in ten places; 0 is any number.


@dataclass(frozen=True, eq=False)
class Interviewer:
    """Any policy pairs with any predictor."""

    catalogue: Catalogue
    policy: Policy
    predictor: Predictor
    recommendable: Bools  # (every id in the catalogue)
    relations: Relations
    style: ListStyle = field(default_factory=ListStyle)  # Of a list whose caller names none.
    # Further policies. Simulated users are dealt out among all of them, as in an A/B test.
    alternatives: tuple[Policy, ...] = ()
    thread_safe: bool = True  # If not, it is only called from the thread that interviews.

    @classmethod
    def plain(cls, catalogue: Catalogue, policy: Policy, predictor: Predictor) -> "Interviewer":
        """Return one that may recommend any rated item, and knows no series or titles."""
        rated = np.arange(len(catalogue.ids)) < len(catalogue)
        return cls(catalogue, policy, predictor, rated, Relations.none(len(rated)))

    def styled(self, distinctiveness: float | None, variety: int | None = None) -> ListStyle:
        """Return the usual style of list, with whichever of these is given."""
        return ListStyle(
            self.style.distinctiveness if distinctiveness is None else distinctiveness,
            self.style.variety if variety is None else variety,
        )

    def worth_choosing(self, topics: Iterable[str]) -> tuple[str, ...]:
        """Leave out the topics in which nothing may be recommended."""
        rated = self.recommendable[: len(self.catalogue)]
        return tuple(topic for topic in topics if (self.catalogue.in_topic(topic) & rated).any())

    @cached_property
    def known_topics(self) -> tuple[str, ...]:
        """The predictor's topics, but for those that only withdrawn items have."""
        return tuple(topic for topic in self.predictor.topics if has_topic(self.catalogue, topic))

    @cached_property
    def topics(self) -> tuple[str, ...]:
        """Those that a person may choose or turn down."""
        return self.worth_choosing(self.predictor.topics)

    @property
    def choices(self) -> tuple[Choice, ...]:
        """What the opening screen offers."""
        return opening_choices(self.topics, self.predictor.attributes)

    @cached_property
    def cold_items(self) -> ColdItems | None:
        if not self.recommendable[len(self.catalogue) :].any():
            return None
        return ColdItems.of(self.catalogue, self.known_topics)


def relations_of(catalogue: Catalogue, series: Ints, originals: Ints) -> Relations:
    """`series` has an entry for each rated item."""
    every = np.pad(series, (0, catalogue.n_new), constant_values=-1)
    return Relations(every, originals, previous_volumes(catalogue))


def opening_choices(
    topics: Sequence[str], attributes: Mapping[str, Sequence[str]]
) -> tuple[Choice, ...]:
    """Decades alone are not worth a screen, since they say too little of a taste."""
    told = ((name, value) for name, values in attributes.items() for value in values)
    return (*(() if all(map(decade_of, topics)) else topics), *told)
