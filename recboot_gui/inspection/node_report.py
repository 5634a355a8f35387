"""What the ratings say about one node."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.branch_tastes import BranchTaste, branch_tastes
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.measures import FEWEST_USERS
from recboot_gui.trees.tree import ROOT


@dataclass(frozen=True)
class AttributeShare:
    """How common one value of an attribute is, among the training users for whom it is known."""

    attribute: str
    value: str
    here: float
    everywhere: float


@dataclass(frozen=True, eq=False)
class NodeReport:
    from_parent: Difference | None  # None at the root.
    of_split: Difference | None  # None at a leaf.
    tastes: list[BranchTaste]
    attribute_shares: list[AttributeShare]


def report_on(analysis: TreeAnalysis, node: int, monitor: Monitor = SILENT) -> NodeReport:
    training = analysis.data.training
    return NodeReport(
        from_parent=None if node == ROOT else analysis.from_parent(node),
        of_split=None if analysis.tree.is_leaf(node) else analysis.of_split(node),
        tastes=branch_tastes(analysis, node, monitor),
        attribute_shares=list(_attribute_shares(training, analysis.trained.users(node))),
    )


def _attribute_shares(training: Ratings, users: Ints) -> Iterator[AttributeShare]:
    """Of each attribute, the values that stand out most; where none does, the commonest."""
    for attribute in training.attributes:
        here, everywhere = (
            np.bincount(codes[codes >= 0], minlength=len(attribute.values))
            for codes in (attribute.codes[users], attribute.codes)
        )
        if here.sum() >= FEWEST_USERS:
            own, usual = here / here.sum(), everywhere / everywhere.sum()
            for code in np.lexsort((-own, usual - own))[: 1 + (len(own) > 2)].tolist():
                yield AttributeShare(attribute.name, attribute.values[code], own[code], usual[code])
