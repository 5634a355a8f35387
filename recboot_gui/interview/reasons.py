"""Why an item is in someone's list: the like, or the chosen topic, that raised it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.listing import Lister
from recboot_gui.questions.evidence import Evidence, EvidenceBatch

Cause = int | str  # A liked item, or a chosen topic.

NEAREST = 3  # A like's nearest neighbours, for which the list's rules may find a place.

_LEAST_LIFT = 0.02  # A like explains at least this share of an item's lead over the mean score,
_RIVALS = 40  # and has not done so much for these best items that they overtook this one.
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


def without_each(evidence: Evidence, items: Sequence[int]) -> EvidenceBatch:
    """Return a row for each answered item: the person as if they had said everything but that."""
    said = evidence.batch[np.zeros(len(items), int)]
    return said.only(said.items != np.array(items)[:, None])


def _reasons(lister: Lister, evidence: Evidence, items: Ints) -> dict[int, Cause | None]:
    """Name the nearest of the likes that raised an item, or else a chosen topic that it has."""
    catalogue, reasons = lister.interviewer.catalogue, dict[int, Cause | None]()
    for topic in sorted(evidence.topics, key=lambda topic: -catalogue.in_topic(topic).sum()):
        reasons |= dict.fromkeys(items[catalogue.in_topic(topic)[items]].tolist(), topic)
    likes = evidence.items_with(Answer.LIKE)[-_MOST_LIKES:]
    if not (len(items) and likes):
        return reasons
    strengths = _lifts(lister, evidence, likes, items)
    if table := lister.interviewer.predictor.neighbours:
        near = table.items[likes][:, :, None] == items
        raised = (strengths > 0) | near[:, :NEAREST].any(axis=1)
        strengths = raised * (near * table.similarities[likes][:, :, None]).sum(axis=1)
    for item, own in zip(items.tolist(), strengths.T, strict=True):
        if own.any():
            reasons[item] = likes[int(own.argmax())]
    return reasons


def _lifts(lister: Lister, evidence: Evidence, likes: list[int], items: Ints) -> Floats:
    """Return (likes, items): what each score would lose without the like, or 0 if little."""
    (scores,) = lister.scores
    rivals = np.argpartition(-scores, min(_RIVALS, len(scores)) - 1)[:_RIVALS]
    both, count = np.concatenate((items, rivals)), len(items)
    otherwise = lister.interviewer.predictor.predict(without_each(evidence, likes))
    # A row as things are, then one without each like.
    table = np.vstack((scores[both], otherwise.scores(both, lister.style.distinctiveness)))
    above = (table[:, None, count:] > table[:, :count, None]) & (rivals != items[:, None])
    places, lifts = above.sum(axis=2), table[0, :count] - table[1:, :count]
    raised = lifts > _LEAST_LIFT * np.abs(scores[items] - scores.mean())
    return np.where(raised & (places[1:] >= places[0]), lifts, 0)
