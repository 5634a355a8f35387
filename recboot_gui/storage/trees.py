"""A tree and its node statistics in a file. Kernels index with these arrays and check nothing."""

from typing import Any

import numpy as np

from recboot_gui.core import limits
from recboot_gui.core.stored import (
    Archive,
    Array,
    Members,
    Named,
    Record,
    require,
    within,
)
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.questions.stored import QUESTIONS, FlatQuestions
from recboot_gui.trees.tree import NO_QUESTION, ROOT, Stop, Tree

_SCORE, _COUNT = Array("float64", "nodes", low=0, gaps=True), Array("int64", "nodes", low=0)
_TREE = Record(
    Tree,
    gain=Array("float64", "nodes", low=-1e100, high=1e100),
    stop=Array("int8", "nodes", low=0, high=Stop.PRUNED),
    users=_COUNT,
    ratings=_COUNT,
)
_STATS = Record(
    NodeStats,
    train_score=Named("train_rmse", _SCORE),
    heldout_users=_COUNT,
    heldout_ratings=_COUNT,
    heldout_score=Named("heldout_rmse", _SCORE),
    parent_score=Named("parent_rmse", _SCORE),
)


def write_tree(tree: Tree, stats: NodeStats, name: str, members: Members) -> dict[str, Any]:
    return {
        **QUESTIONS.write(FlatQuestions.of(tree.questions), name, members),
        **_TREE.write(tree, name, members),
        "stats": _STATS.write(stats, f"{name}/stats", members),
    }


def read_tree(
    stored: Any, name: str, archive: Archive, n_items: int, page_size: int
) -> tuple[Tree, NodeStats]:
    sizes = {"items": n_items}
    questions = QUESTIONS.read(stored, name, archive, sizes).unpacked(name, page_size)
    tree = _TREE.read(stored, name, archive, sizes, questions=tuple(questions))
    _check(tree, name, archive)
    return tree, _STATS.read(stored.get("stats"), f"{name}/stats", archive, sizes)


def _check(tree: Tree, name: str, archive: Archive) -> None:
    splits = tree.splits
    whole = len(tree) == 1 + tree.branch_counts.sum() and (splits < tree.first_child[splits]).all()
    require(whole, f"{name} is not a whole tree")
    agree = (tree.stop == Stop.SPLIT) == (tree.first_child >= 0)
    require(agree.all(), f"{name}/stop does not match the questions")
    for counts in (tree.users, tree.ratings):
        below = np.bincount(tree.parent[1:], counts[1:], len(tree))[splits]
        adds_up = (below == counts[splits]) | (below == 0)  # No branch may be large enough.
        require(adds_up.all(), f"the counts in {name} do not add up")
    require(tree.users[ROOT], f"{name} has no users")
    asked, above, depth = tree.items[splits], splits, -bool(tree.opening)
    while len(above):  # All splits climb to the root together.
        archive.monitor.check()
        depth += 1
        within(depth, limits.MAX_DEPTH, "questions on a path")
        climbing = above != ROOT
        asked, above = asked[climbing], tree.parent[above[climbing]]
        for earlier in tree.items[above].T:
            twice = (asked == earlier[:, None]) & (asked != NO_QUESTION)
            require(not twice.any(), f"{name} asks an item twice on one path")
