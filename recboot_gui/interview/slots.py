"""The places on a page that are each visitor's own, for titles from the topics they chose."""

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.interview.ranking import Audience, Relations, Rules, top_items
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch


def best_questions(
    scores: Floats, allowed: Bools, series: Ints, said: EvidenceBatch, beside: Ints, count: int
) -> Ints:
    """Return (people, count): the best-scored items, one of a series at most.

    None is, or shares a series with, an answered item or one of `beside` (people, any number).
    """
    taken = np.hstack((said.items, beside), dtype=np.int32)
    rules = Rules(
        allowed=allowed,
        relations=Relations.none(len(series))._replace(series=series),
        cap=1,
        known=taken,
        unknown=taken[:, :0].copy(),
        lists_unknown=False,
        barred_series=np.where(taken == NO_ITEM, -1, series[taken]),
        members=np.zeros((0, len(series)), bool),
        barred_topics=taken[:, :0].copy(),
    )
    return top_items(scores, np.arange(len(series)), rules, Audience.of_rows(len(said)), count)
