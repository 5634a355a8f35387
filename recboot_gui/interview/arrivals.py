"""Items that nobody has rated yet. No predictor knows them, so they are matched by topic."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.catalogue import NO_YEAR, Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.data.topics import decade_of
from recboot_gui.questions.evidence import Evidence

_RECENT_YEARS = 1  # An unrated item that is any older than the newest rated one is just obscure.
_FEWEST_LIKES = 2
_STANDS_OUT = 1.8  # A topic of half the likes is wanted if it is this much rarer in the catalogue.


@dataclass(frozen=True, eq=False)
class Arrivals:
    topics: tuple[str, ...]
    items: Ints  # The recent ones among the catalogue's new items.
    members: Bools  # (topics, every id)
    usual: Floats  # (topics): their shares of the rated items
    is_decade: Bools  # (topics)

    @classmethod
    def of(cls, catalogue: Catalogue, topics: Sequence[str]) -> "Arrivals | None":
        rated, years = len(catalogue), catalogue.years
        recent = (years == NO_YEAR) | (years >= int(years[:rated].max()) - _RECENT_YEARS)
        items = rated + np.flatnonzero(recent[rated:])
        if not (len(items) and topics):
            return None
        members = np.array([catalogue.in_topic(topic, with_new=True) for topic in topics])
        is_decade = np.array([bool(decade_of(topic)) for topic in topics])
        return cls(tuple(topics), items, members, members[:, :rated].mean(axis=1), is_decade)

    def matching(self, evidence: Evidence, allowed: Bools) -> list[int]:
        """Return those with a wanted topic, the closest first. A chosen decade must fit too."""
        if not (wanted := self._wanted(evidence)).any():
            return []
        own, breadth = self._own_topics
        fit = own[wanted].sum(axis=0) ** 2 / breadth * allowed[self.items]
        if evidence.topics and (decades := self._chosen(evidence) & self.is_decade).any():
            fit *= own[decades].any(axis=0)
        return list(self.items[np.argsort(-fit, kind="stable")[: np.count_nonzero(fit)]].tolist())

    def reason(self, evidence: Evidence, item: int) -> int | str | None:
        """Return a chosen topic of the item, or else a liked item that shares a wanted one."""
        shared = self._wanted(evidence) & self.members[:, item]
        if (chosen := shared & self._chosen(evidence)).any():
            return self.topics[int(chosen.argmax())]
        liked = evidence.items_with(Answer.LIKE)
        return next((each for each in liked if self.members[shared, each].any()), None)

    @cached_property
    def _own_topics(self) -> tuple[Bools, Ints]:
        """(topics, items), and how many genres each item has."""
        own = self.members[:, self.items]
        return own, np.maximum(own[~self.is_decade].sum(axis=0), 1)

    def _chosen(self, evidence: Evidence) -> Bools:
        return np.array([topic in evidence.topics for topic in self.topics])

    def _wanted(self, evidence: Evidence) -> Bools:
        wanted, liked = self._chosen(evidence), evidence.items_with(Answer.LIKE)
        if len(liked) >= _FEWEST_LIKES:
            shares = self.members.take(liked, axis=1).sum(axis=1) / len(liked)
            wanted |= shares >= np.maximum(_STANDS_OUT * self.usual, 0.5)
        return wanted & ~self.is_decade
