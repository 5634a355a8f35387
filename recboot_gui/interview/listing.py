"""From scores to the lists that people are shown. Every rule for a list is applied here."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.interviewer import Interviewer, ListStyle
from recboot_gui.interview.predictor import EVERY_ITEM, Predictions
from recboot_gui.interview.ranking import BLOCK, Audience, Rules, top_items
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch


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
        """Return (audience, count), padded with NO_ITEM.

        A list never holds an item that was liked or disliked. Nor does it hold the series of a
        disliked one: knowing one title makes the rest likelier, even to someone who disliked it.
        """
        interviewer, said = self.interviewer, self.said
        series = np.pad(interviewer.series, (0, interviewer.catalogue.n_new), constant_values=-1)
        rules = Rules(
            allowed=interviewer.recommendable
            if within is None
            else interviewer.recommendable & within,
            series=series,
            cap=self.style.variety,
            barred_items=np.where(said.answers != Answer.UNKNOWN, said.items, NO_ITEM),
            barred_series=np.where(said.answers == Answer.DISLIKE, series[said.items], -1),
        )
        items = np.flatnonzero(rules.allowed[: len(interviewer.catalogue)])
        if 2 * len(items) < len(
            interviewer.catalogue
        ):  # With so few allowed, it pays to score no others.
            scores = self.predictions.scores(items, self.style.distinctiveness)
        else:
            scores, items = self.scores, np.arange(len(interviewer.catalogue))
        lists = top_items(scores, items, rules, audience, count)
        if cold := interviewer.cold_items:
            new = top_items(cold.scores(said), cold.items, rules, audience, count)
            lists = _with_cold_items(lists, new)
        return lists


def _with_cold_items(lists: Ints, new: Ints) -> Ints:
    """Give new items the last place of each block, and any places that are left empty."""
    places = np.arange(lists.shape[1])
    both = np.hstack((lists, new))
    positions = np.concatenate((places, (BLOCK - 1) * (places + 1) - 0.5))
    order = np.argsort(np.where(both == NO_ITEM, np.inf, positions), axis=1)
    return np.take_along_axis(both, order[:, : len(places)], axis=1)
