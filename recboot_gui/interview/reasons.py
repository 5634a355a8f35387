"""Why an item is in someone's list: the like, or the chosen topic, that raised it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.ranking import BLOCK
from recboot_gui.questions.evidence import Evidence, EvidenceBatch

Cause = int | str  # An answered item, or a chosen topic.

_LEAST_LIFT = 0.02  # A reason explains at least this share of an item's lead over the mean score,
_LEAST_OF_BEST = 0.3  # and this share of what the strongest like, or the strongest topic, does.
_RIVALS = 40  # Nor may it have done so much for these best items that they overtook this one.
_REUSE_PENALTY = 0.6  # Each use makes a reason this much weaker against the others.
_MOST_LIKES = 100  # Of a longer profile, only the latest likes are tried as reasons.


@dataclass(frozen=True)
class Pick:
    item: int
    rating: float | None  # None on a log, and for a new item.
    because: Cause | None  # A liked item or a topic that raised it, if one did.


def explain(lister: Lister, items: Sequence[int]) -> list[Pick]:
    """Return the predicted rating and the reason for each item of one person's list."""
    interviewer, evidence = lister.interviewer, lister.said.person(0)
    rated = np.array([item for item in items if item < len(interviewer.catalogue)], np.int64)
    ratings = {}
    if interviewer.predictor.has_ratings:
        (predicted,) = lister.predictions.ratings(rated)
        ratings = dict(zip(rated.tolist(), predicted.tolist(), strict=True))
    reasons = _reasons(lister, evidence, rated)
    if cold := interviewer.cold_items:
        new = (item for item in items if item in interviewer.catalogue.new_items)
        reasons |= {item: cold.reason(evidence, item) for item in new}
    return [Pick(item, ratings.get(item), reasons.get(item)) for item in items]


def without_each(evidence: Evidence, causes: Sequence[Cause]) -> EvidenceBatch:
    """Return a row for each cause: the person as if they had said everything but that."""
    said = evidence.batch[np.zeros(len(causes), int)]
    openings = [
        replace(said.openings[0], topics=tuple(t for t in evidence.topics if t != cause))
        for cause in causes
    ]
    kept = np.array([[item != cause for item in evidence.answers] for cause in causes], bool)
    return replace(said.only(kept), openings=openings, opening_of=np.arange(len(causes)))


def _reasons(lister: Lister, evidence: Evidence, items: Ints) -> dict[int, Cause | None]:
    """A cause's effect on an item is what the item's score would lose without it."""
    interviewer, likes = lister.interviewer, evidence.items_with(Answer.LIKE)[-_MOST_LIKES:]
    causes: list[Cause] = [*likes, *evidence.topics]
    if not (len(items) and causes):
        return {}
    (scores,) = lister.scores
    rivals = np.argpartition(-scores, min(_RIVALS, len(scores)) - 1)[:_RIVALS]
    both, count = np.concatenate((items, rivals)), len(items)
    otherwise = interviewer.predictor.predict(without_each(evidence, causes))
    # A row as things are, then one without each cause.
    table = np.vstack((scores[both], otherwise.scores(both, lister.style.distinctiveness)))
    above = (table[:, None, count:] > table[:, :count, None]) & (rivals != items[:, None])
    places, effects = above.sum(axis=2), table[0, :count] - table[1:, :count]
    raised = effects > _LEAST_LIFT * np.abs(scores[items] - scores.mean())
    for row, topic in enumerate(evidence.topics, start=len(likes)):
        raised[row] &= interviewer.catalogue.in_topic(topic)[items]
    effects = np.where(raised & (places[1:] >= places[0]), effects, 0)
    for kind in np.split(effects, [len(likes)]):  # Scaled apart, as a topic would dwarf any like.
        kind /= np.maximum(kind.max(axis=0, initial=0), 1e-30)
    effects[effects < _LEAST_OF_BEST] = 0
    uses, reasons = np.zeros(len(causes)), dict[int, Cause | None]()
    for item, own in zip(items.tolist(), effects.T, strict=True):
        if own.any():
            best = int(np.argmax(own * _REUSE_PENALTY ** uses.clip(max=BLOCK)))
            reasons[item] = causes[best]
            uses[best] += 1
    return reasons
