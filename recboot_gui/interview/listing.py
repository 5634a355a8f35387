"""From one person's scores to the list that they are shown, and the reason for each place."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.interviewer import Interviewer, ListStyle
from recboot_gui.interview.predictor import Forecast, step_counts
from recboot_gui.interview.ranking import BLOCK, NO_ITEM, top_items
from recboot_gui.questions.evidence import Evidence

_LEAST_LIFT = 0.02  # A reason explains at least this share of an item's lead over the mean score,
_LEAST_OF_BEST = 0.3  # and this share of what the strongest like, or the strongest topic, does.
_RIVALS = 40  # Nor may it have done so much for these best items that they overtook this one.
_WEAR = 0.6  # Each use makes a reason this much weaker against the others.


@dataclass(frozen=True)
class Pick:
    item: int
    rating: float | None  # None on a log, and for a new item.
    because: int | str | None  # A liked item or a topic that raised it, if one did.


@dataclass(frozen=True, eq=False)
class Lister:
    """`forecast` is the predictor's for this evidence and these steps."""

    interviewer: Interviewer
    evidence: Evidence
    forecast: Forecast
    style: ListStyle
    steps: Sequence[int] | None = None

    def lists(self, count: int, exclude: Iterable[int] = (), within: Bools | None = None) -> Ints:
        """Return (steps, count), padded with NO_ITEM: never an item that was liked or disliked."""
        host, evidence, variety = self.interviewer, self.evidence, self.style.variety
        scores, counts = self.forecast.ranking(self.style.distinctiveness), self._counts
        allowed = host.recommendable & (True if within is None else within)
        items, answers = evidence.arrays()
        allowed[[*items[answers != Answer.UNKNOWN].tolist(), *exclude]] = False
        guarded = variety or host.predictor.variety  # Unasked, only methods with a cap are.
        for place in np.flatnonzero(answers == Answer.DISLIKE) if guarded else ():
            # Knowing one title makes the rest of its series likelier, even to one who disliked it.
            if (series := host.series[items[place]]) >= 0:
                scores[np.ix_(counts > place, host.series == series)] = -np.inf
        lists = top_items(scores, allowed, min(count, len(allowed)), host.series, variety)
        if host.arrivals:
            liked = [0, *(answers == Answer.LIKE).cumsum().tolist()]
            matches: dict[int, list[int]] = {}  # They change only with a like.
            for own, answered in zip(lists, counts.tolist(), strict=True):
                if (likes := liked[answered]) not in matches:
                    matches[likes] = host.arrivals.matching(evidence.first(answered), allowed)
                if matches[likes]:
                    _admit(own, matches[likes])
        return lists

    def explain(self, items: Sequence[int]) -> list[Pick]:
        host = self.interviewer
        rated = np.array([item for item in items if item < len(host.catalogue)], np.int64)
        ratings = {}
        if host.predictor.has_ratings:
            ratings = dict(
                zip(rated.tolist(), self.forecast.ratings(rated)[-1].tolist(), strict=True)
            )
        reasons = self._reasons(rated)
        if arrivals := host.arrivals:
            new = (item for item in items if item in host.catalogue.new_items)
            reasons |= {item: arrivals.reason(self.evidence, item) for item in new}
        return [Pick(item, ratings.get(item), reasons.get(item)) for item in items]

    @property
    def _counts(self) -> Ints:
        return step_counts(self.evidence, self.steps)

    def _reasons(self, items: Ints) -> dict[int, int | str | None]:
        evidence, catalogue = self.evidence, self.interviewer.catalogue
        if not (len(items) and (evidence.topics or evidence.items_with(Answer.LIKE))):
            return {}
        scores = self.forecast.ranking(self.style.distinctiveness)[-1]
        (rivals,) = top_items(scores[None], np.ones(len(scores), bool), min(_RIVALS, len(scores)))
        both, count = np.concatenate((items, rivals)), len(items)
        effects = self.forecast.ranking_effects(both, self.style.distinctiveness)
        if effects is None:
            return {}
        causes: list[int | str] = [*evidence.answers, *evidence.topics]
        apt = [np.full(count, given == Answer.LIKE) for given in evidence.answers.values()]
        apt += [catalogue.in_topic(topic)[items] for topic in evidence.topics]
        # A row as things are, then one without each cause.
        table = np.vstack((scores[both], scores[both] - effects))
        above = (table[:, None, count:] > table[:, :count, None]) & (rivals != items[:, None])
        places, effects = above.sum(axis=2), effects[:, :count]
        raised = effects > _LEAST_LIFT * np.abs(scores[items] - scores.mean())
        effects = np.where(np.array(apt) & raised & (places[1:] >= places[0]), effects, 0)
        for kind in np.split(effects, [len(evidence.answers)]):  # A topic would dwarf any like.
            kind /= np.maximum(kind.max(axis=0, initial=0), 1e-30)
        effects[effects < _LEAST_OF_BEST] = 0
        uses, reasons = np.zeros(len(causes)), dict[int, int | str | None]()
        for item, own in zip(items.tolist(), effects.T, strict=True):
            if own.any():
                best = int(np.argmax(own * _WEAR ** uses.clip(max=BLOCK)))
                reasons[item] = causes[best]
                uses[best] += 1
        return reasons


def _admit(places: Ints, new_items: list[int]) -> None:
    """Give new items the last place of each block, and any places that are left empty."""
    listed = [item for item in places.tolist() if item != NO_ITEM]
    for block, item in enumerate(new_items[: len(places)], start=1):
        listed.insert(block * BLOCK - 1, item)
    listed = listed[: len(places)]
    places[: len(listed)] = listed
