"""A fixed list of titles as a tree, so that the paper's predictor can serve it too."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Bools
from recboot_gui.methods.method import Job
from recboot_gui.methods.paper.settings import PaperSettings
from recboot_gui.system.parallel import Workers
from recboot_gui.trees.growing import Grower
from recboot_gui.trees.search import Group, Scores, SplitSearch
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True, eq=False)
class _ListSearch(SplitSearch):
    pool: Bools
    items: Sequence[int]

    def score(self, groups: Sequence[Group], candidates: Bools, workers: Workers) -> list[Scores]:
        asked = (np.array(self.items[len(each.route) :][:1], np.int64) for each in groups)
        return [Scores(items, np.ones(len(items))) for items in asked]


def tree_of(items: Sequence[int], job: Job[PaperSettings]) -> Tree:
    """Every node of a level asks the same title. The tree stops by the usual rules."""
    search = _ListSearch(job.candidates, items)
    grower = Grower(job.training, job.settings, search, 0, (), job.originals, job.workers)
    return deque(grower.levels(), maxlen=1).pop()
