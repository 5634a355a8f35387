"""Neighbours for the items that share too few likers with any other to have measured ones."""

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.neighbours import Neighbours
from recboot_gui.interview.reasons import NEAREST
from recboot_gui.methods.pages.predictor import ClusterModel
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch
from recboot_gui.system.parallel import Workers

_MOST_ITEMS = 5000  # The best known. This bounds the work.
_ITEMS_AT_ONCE = 100
_SIMILARITY = 2.0**-10  # Exact in a file's float16, and below any that is measured in practice.


def completed(measured: Neighbours, model: ClusterModel, workers: Workers) -> Neighbours:
    """Fill each item's nearest places with what the model expects its likers to like.

    The expectation is divided by the root of the item's base score, as a cosine would be.
    """
    known = np.argsort(-model.raters, kind="stable")[:_MOST_ITEMS]
    known = known[model.raters[known] >= LEAST_GROUP]
    items, similarities = measured.items.copy(), measured.similarities.copy()

    def fill(own: Ints) -> None:
        said = EvidenceBatch.of(own[:, None], np.full((len(own), 1), Answer.LIKE))
        scores = model.posterior(said).scores(known, 0) / np.sqrt(model.items.base_scores[known])
        best = known[np.argpartition(-scores, range(NEAREST + 1), axis=1)[:, : NEAREST + 1]]
        for item, expected in zip(own, best.tolist(), strict=True):
            nearest = items[item][items[item] != NO_ITEM].tolist()
            added = [each for each in expected if each not in (item, *nearest)]
            places = slice(len(nearest), NEAREST)
            items[item, places] = added[: NEAREST - len(nearest)]
            similarities[item, places] = _SIMILARITY

    lacking = known[items[known, NEAREST - 1] == NO_ITEM]
    if len(known) > NEAREST and len(lacking):
        workers.map(fill, np.array_split(lacking, len(lacking) // _ITEMS_AT_ONCE + 1))
    return Neighbours(items, similarities)
