"""Items that nobody has rated yet. No predictor knows them, so they are matched by topic."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.catalogue import NO_YEAR, Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.data.topics import decade_of
from recboot_gui.questions.evidence import Evidence, EvidenceBatch

_RECENT_YEARS = 1  # An unrated item that is any older than the newest rated one is just obscure.
_FEWEST_LIKES = 2
_STANDS_OUT = 1.8  # A topic of half the likes is wanted if it is this much rarer in the catalogue.


@dataclass(frozen=True, eq=False)
class ColdItems:
    topics: tuple[str, ...]
    items: Ints  # The recent ones among the catalogue's unrated items.
    members: Bools  # (every id, topics)
    usual: Floats  # (topics): their shares of the rated items
    is_decade: Bools  # (topics)

    @classmethod
    def of(cls, catalogue: Catalogue, topics: Sequence[str]) -> "ColdItems | None":
        rated, years = len(catalogue), catalogue.years
        recent = (years == NO_YEAR) | (years >= int(years[:rated].max()) - _RECENT_YEARS)
        items = rated + np.flatnonzero(recent[rated:])
        if not (len(items) and topics):
            return None
        members = np.column_stack([catalogue.in_topic(topic, with_new=True) for topic in topics])
        is_decade = np.array([bool(decade_of(topic)) for topic in topics])
        return cls(tuple(topics), items, members, members[:rated].mean(axis=0), is_decade)

    def scores(self, said: EvidenceBatch) -> Floats:
        """Return (people, `items`): how closely each fits the genres that the person wants.

        It is −inf for an item with none of them, or outside the decades that the person chose.
        """
        own, decades = self.members[self.items].T, self._chosen(said) & self.is_decade
        breadth = np.maximum(own[~self.is_decade].sum(axis=0), 1)
        fit = (self._wanted(said).astype(float) @ own) ** 2 / breadth
        in_decade = (decades.astype(float) @ own > 0) | ~decades.any(axis=1, keepdims=True)
        return np.where((fit > 0) & in_decade, fit, -np.inf)

    def reason(self, evidence: Evidence, item: int) -> int | str | None:
        """Return a chosen topic of the item, or else a liked item that shares a wanted one."""
        shared = self._wanted(evidence.batch)[0] & self.members[item]
        if (chosen := shared & self._chosen(evidence.batch)[0]).any():
            return self.topics[int(chosen.argmax())]
        liked = evidence.items_with(Answer.LIKE)
        return next((each for each in liked if self.members[each, shared].any()), None)

    def _chosen(self, said: EvidenceBatch) -> Bools:
        chosen: Bools = said.marks_of(self.topics) == Answer.LIKE
        return chosen

    def _wanted(self, said: EvidenceBatch) -> Bools:
        """Return (people, topics): the genres that were chosen, or stand out among the likes."""
        liked = said.answers == Answer.LIKE
        likes = liked.sum(axis=1, keepdims=True)
        shares = (self.members[said.items] & liked[:, :, None]).sum(axis=1) / np.maximum(likes, 1)
        stands_out = (likes >= _FEWEST_LIKES) & (shares >= (_STANDS_OUT * self.usual).clip(0.5))
        wanted: Bools = (self._chosen(said) | stands_out) & ~self.is_decade
        return wanted
