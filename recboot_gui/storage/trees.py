"""A tree and its node statistics in a file. Kernels index with these arrays and check nothing."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from recboot_gui.core import limits
from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.stored import (
    Archive,
    Array,
    Maybe,
    Members,
    Named,
    Record,
    require,
    within,
)
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.questions.question_set import BRANCHES, Page, QuestionSet, Title
from recboot_gui.trees.tree import NO_QUESTION, ROOT, Stop, Tree


@dataclass(frozen=True)
class _Pages:
    """The splits that ask a page. Items are padded with NO_QUESTION."""

    nodes: Ints
    items: Ints
    votes: Floats
    shares: Floats


@dataclass(frozen=True)
class _Flat:
    question: Ints  # A title, or a page's first.
    gain: Floats
    stop: Ints
    users: Ints
    ratings: Ints
    stats: NodeStats
    pages: _Pages | None


_SCORE, _COUNT = Array("float64", "nodes", low=0, gaps=True), Array("int64", "nodes", low=0)
_FLAT = Record(
    _Flat,
    question=Array("int32", "nodes", low=NO_QUESTION, indexes="items"),
    gain=Array("float64", "nodes", low=-1e100, high=1e100),
    stop=Array("int8", "nodes", low=0, high=Stop.PRUNED),
    users=_COUNT,
    ratings=_COUNT,
    stats=Record(
        NodeStats,
        train_score=Named("train_rmse", _SCORE),
        heldout_users=_COUNT,
        heldout_ratings=_COUNT,
        heldout_score=Named("heldout_rmse", _SCORE),
        parent_score=Named("parent_rmse", _SCORE),
    ),
    pages=Maybe(
        Record(
            _Pages,
            nodes=Array("int64", "pages", low=0, indexes="nodes"),
            items=Array("int32", "pages width", low=NO_QUESTION, indexes="items"),
            votes=Array("float64", "pages width 3 3"),
            shares=Array("float64", "pages 3 width 2", low=0, high=1.01),
        )
    ),
)


def write_tree(tree: Tree, stats: NodeStats, name: str, members: Members) -> dict[str, Any]:
    own = {node: each for node, each in tree.asked if isinstance(each, Page)}
    width, nodes = tree.items.shape[1], np.array(list(own), np.int64)
    votes, shares = np.zeros((len(own), width, 3, 3)), np.zeros((len(own), 3, width, 2))
    for k, page in enumerate(own.values()):
        votes[k, : len(page.items)], shares[k, :, : len(page.items)] = page.votes, page.shares
    pages = _Pages(nodes, tree.items[nodes], votes, shares) if own else None
    flat = _Flat(tree.items[:, 0], tree.gain, tree.stop, tree.users, tree.ratings, stats, pages)
    return _FLAT.write(flat, name, members)


def read_tree(
    stored: Any, name: str, archive: Archive, n_items: int, page_size: int
) -> tuple[Tree, NodeStats]:
    flat = _FLAT.read(stored, name, archive, {"items": n_items})
    questions: list[QuestionSet | None] = [
        None if item == NO_QUESTION else Title(item) for item in flat.question.tolist()
    ]
    if pages := flat.pages:
        require(1 < page_size >= pages.items.shape[1], f"{name} has pages of the wrong size")
        for k, node in enumerate(pages.nodes.tolist()):
            size = np.count_nonzero(pages.items[k] != NO_QUESTION)
            items = tuple(pages.items[k, :size].tolist())
            sound = NO_QUESTION not in items and 0 < len(set(items)) == size
            require(sound, f"{name} has a broken page")
            questions[node] = Page(items, pages.votes[k, :size], pages.shares[k, :, :size])
    tree = Tree(tuple(questions), flat.gain, flat.stop, flat.users, flat.ratings)
    _check(tree, name, archive)
    return tree, flat.stats


def _check(tree: Tree, name: str, archive: Archive) -> None:
    splits = tree.splits
    whole = len(tree) == 1 + BRANCHES * len(splits) and (splits < tree.first_child[splits]).all()
    require(whole, f"{name} is not a three-way tree")
    agree = (tree.stop == Stop.SPLIT) == (tree.first_child >= 0)
    require(agree.all(), f"{name}/stop does not match the questions")
    for counts in (tree.users, tree.ratings):
        adds_up = counts[1:].reshape(-1, BRANCHES).sum(axis=1) == counts[splits]
        require(adds_up.all(), f"the counts in {name} do not add up")
    require(tree.users[ROOT], f"{name} has no users")
    asked, above, depth = tree.items[splits], splits, 0
    while len(above):  # All splits climb to the root together.
        archive.monitor.check()
        depth += 1
        within(depth, limits.MAX_DEPTH, "questions on a path")
        climbing = above != ROOT
        asked, above = asked[climbing], tree.parent[above[climbing]]
        for earlier in tree.items[above].T:
            twice = (asked == earlier[:, None]) & (asked != NO_QUESTION)
            require(not twice.any(), f"{name} asks an item twice on one path")
