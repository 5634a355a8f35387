"""What must hold between the arrays of one object. Kernels index with them and check nothing."""

import numpy as np

from recboot_gui.core import limits
from recboot_gui.core.stored import Archive, Sizes, require, within
from recboot_gui.data.stored import check_rows
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.latent.moments import Moments
from recboot_gui.methods.paper.node_means import Shifts
from recboot_gui.trees.tree import NO_QUESTION, ROOT, Stop, Tree

_ITEMS_AT_ONCE = 4096
_MOST_DIMENSIONS = 1024  # Every follow-up question solves a system of this size.
# As shares of an item's variance:
_LEAST_NOISE = 1e-11  # Far above float64 rounding.
_FLOAT32_STEP = 1e-6
_MOST_ROUNDING = 1e-3  # Of float32 sums over many users.


def check_shifts(shifts: Shifts, name: str, archive: Archive, sizes: Sizes) -> None:
    check_rows(shifts.starts, shifts.items, name, archive.monitor)


def check_tree(tree: Tree, name: str, archive: Archive, sizes: Sizes) -> None:
    splits = tree.splits
    is_tree = len(tree) == 1 + 3 * len(splits) and (splits < tree.first_child[splits]).all()
    require(is_tree, f"{name} is not a three-way tree")
    agree = (tree.stop == Stop.SPLIT) == (tree.question != NO_QUESTION)
    require(agree.all(), f"{name}/stop does not match the questions")
    for counts in (tree.users, tree.ratings):
        adds_up = counts[1:].reshape(-1, 3).sum(axis=1) == counts[splits]
        require(adds_up.all(), f"the counts in {name} do not add up")
    require(tree.users[ROOT], f"{name} has no users")

    asked, above, depth = tree.question[splits], splits, 0
    while len(above):  # All splits climb to the root together.
        archive.monitor.check()
        depth += 1
        within(depth, limits.MAX_DEPTH, "questions on a path")
        climbing = above != ROOT
        asked, above = asked[climbing], tree.parent[above[climbing]]
        require((tree.question[above] != asked).all(), f"{name} asks an item twice on one path")


def check_moments(moments: Moments, name: str, archive: Archive, sizes: Sizes) -> None:
    """With each item's noise positive definite, so is the covariance of any set of items.

    With many users, few items and next to no ridge, training can miss that by rounding. Such an
    item's variance is topped up, since a refusal would lose the whole project.
    """
    require(0 < sizes["rank"] <= _MOST_DIMENSIONS, f"{name}/loadings has the wrong shape")
    for first in range(0, sizes["items"], _ITEMS_AT_ONCE):
        archive.monitor.check()
        items = np.arange(first, min(first + _ITEMS_AT_ONCE, sizes["items"]))
        noise = moments.noise(items)
        variance = np.trace(moments.own[items], axis1=1, axis2=2) + 2 * moments.ridge
        symmetric = np.abs(noise[:, 0, 1] - noise[:, 1, 0]) <= 1e-5 * variance
        lack = _LEAST_NOISE * variance - np.linalg.eigvalsh(noise)[:, 0]
        possible = symmetric & (lack < _MOST_ROUNDING * variance)
        require(possible.all(), f"{name} holds an impossible covariance")
        short = lack > 0
        size = variance + 2 * moments.ridge  # At least as large as any entry of `own`.
        moments.own[items[short]] += (lack + _FLOAT32_STEP * size)[short, None, None] * np.eye(2)


def check_answer_model(model: AnswerModel, name: str, archive: Archive, sizes: Sizes) -> None:
    fits = sizes["targets"] == sizes["tastes"] + sizes["patterns"] and sizes["patterns"] > 0
    require(fits, f"{name}/moments/cross has the wrong shape")
