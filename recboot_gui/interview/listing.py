"""From scores to the lists that people are shown. Every rule for a list is applied here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.interviewer import Interviewer, ListStyle
from recboot_gui.interview.predictor import EVERY_ITEM, Predictions
from recboot_gui.interview.ranking import BLOCK, Audience, Rules, Wishes, top_items
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch, marked_columns

# With so few answers, each like's very nearest neighbour has a place. Each further answer makes
# the scores surer, and lets one more of its neighbours serve it.
FEW_ANSWERS = 5


@dataclass(frozen=True, eq=False)
class Lister:
    """Makes the lists of a batch of people: one live visitor, or many simulated users."""

    interviewer: Interviewer
    said: EvidenceBatch
    style: ListStyle

    @cached_property
    def predictions(self) -> Predictions:
        return self.interviewer.predictor.predict(self.said)

    @cached_property
    def scores(self) -> Floats:
        """(people, every rated item)"""
        return self.predictions.scores(EVERY_ITEM, self.style.distinctiveness)

    def top(
        self, count: int, exclude: Iterable[int] = (), within: Bools | None = None
    ) -> list[int]:
        """Return the list of the batch's first person. `within` marks the only ids to list."""
        excluded, zero = np.fromiter(exclude, np.int32), np.zeros(1, np.int64)
        audience = Audience(zero, zero, np.array([len(excluded)]), excluded)
        (top,) = self.lists(min(count, len(self.interviewer.recommendable)), audience, within)
        return list(top[top != NO_ITEM].tolist())

    def lists(self, count: int, audience: Audience, within: Bools | None = None) -> Ints:
        """Return (audience, count), padded with NO_ITEM. docs/api.md lists the rules."""
        interviewer, rated = self.interviewer, len(self.interviewer.catalogue)
        rules = self._rules(within)
        items = np.flatnonzero(rules.allowed[:rated])
        if 2 * len(items) < rated:  # With so few allowed, it pays to score no others.
            scores = self.predictions.scores(items, self.style.distinctiveness)
        else:
            scores, items = self.scores, np.arange(rated)
        new: Ints = np.full((len(audience.rows), count), NO_ITEM, np.int32)
        if cold := interviewer.cold_items:
            new = top_items(cold.scores(self.said), cold.items, rules, audience, count)
        places = BLOCK - (new[:, :1] != NO_ITEM).sum(axis=1)
        reach = (self.said.counts - FEW_ANSWERS + 1).clip(1).astype(np.int64)
        chosen = self._marks == Answer.LIKE
        wishes = Wishes(marked_columns(chosen), self._neighbours(chosen), reach, places)
        lists = top_items(scores, items, rules, audience, count, wishes)
        return _with_cold_items(lists, new) if cold else lists

    @cached_property
    def _marks(self) -> Ints:
        return self.said.marks_of(self.interviewer.catalogue.topics)

    def _rules(self, within: Bools | None) -> Rules:
        interviewer, items, answers = self.interviewer, self.said.items, self.said.answers
        series, members = interviewer.relations.series, interviewer.catalogue.topic_members
        avoided = self._marks == Answer.DISLIKE
        if avoided.any():  # A like within a topic that was turned down says otherwise.
            avoided &= ~(members.T[items] & (answers == Answer.LIKE)[:, :, None]).any(axis=1)
        return Rules(
            allowed=interviewer.recommendable & (True if within is None else within),
            relations=interviewer.relations,
            cap=self.style.variety,
            known=np.where(answers != Answer.UNKNOWN, items, NO_ITEM),
            unknown=np.where(answers == Answer.UNKNOWN, items, NO_ITEM),
            # A log's page says "Pick the ones you like", so what was left there is not wanted.
            lists_unknown=interviewer.predictor.has_ratings,
            # Knowing one title makes the rest of its series likelier, even if it was disliked.
            barred_series=np.where(answers == Answer.DISLIKE, series[items], -1),
            members=members,
            barred_topics=marked_columns(avoided),
        )

    def _neighbours(self, chosen: Bools) -> Ints:
        """Return (people, likes, neighbours). The like with the nearest neighbour comes first.

        A neighbour must share the like's chosen topics. Otherwise someone who chooses Horror and
        likes Psycho would get Rear Window in place of a horror film.
        """
        if not (table := self.interviewer.predictor.neighbours):
            return np.empty((len(self.said), 0, 0), np.int32)
        items, liked = self.said.items, self.said.answers == Answer.LIKE
        order = np.lexsort((items, -table.similarities[items, 0], ~liked))
        order = order[:, : liked.sum(axis=1).max(initial=0)]
        likes, liked = (np.take_along_axis(each, order, axis=1) for each in (items, liked))
        near = np.where(liked[:, :, None], table.items[likes], NO_ITEM)
        for topic in np.flatnonzero(chosen.any(axis=0)):
            inside = self.interviewer.catalogue.topic_members[topic]
            people, places = np.nonzero(chosen[:, topic, None] & liked & inside[likes])
            own = near[people, places]
            near[people, places] = np.where(inside[own], own, NO_ITEM)
        return np.ascontiguousarray(near)


def _with_cold_items(lists: Ints, new: Ints) -> Ints:
    """Give new items the last place of each block, and any places that are left empty."""
    places = np.arange(lists.shape[1])
    both = np.hstack((lists, new))
    positions = np.concatenate((places, (BLOCK - 1) * (places + 1) - 0.5))
    order = np.argsort(np.where(both == NO_ITEM, np.inf, positions), axis=1)
    return np.take_along_axis(both, order[:, : len(places)], axis=1)
