"""A tidy layout of a tree's visible nodes, and other geometry for drawing trees.

As in the Reingold–Tilford algorithm, sibling subtrees are placed as close together as their
contours allow, and a parent is centred over its outer children. The opening screen has too many
branches for that to be readable, so it has two rules of its own: while all its groups are folded
they are set as tiles, in up to two rows; otherwise it stands over the groups that are unfolded.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.trees.tree import ROOT, Tree

HIDDEN = -1

FIRST_TILE_ROW = 0.56  # Under a row, because the opening screen's card is shorter than a tile.

_MOST_TRIES = 24
_MOST_UNTILED = 3
_TILES_IN_A_ROW = 5


@dataclass(frozen=True, eq=False)
class Layout:
    """The positions of the visible nodes.

    The arrays have an entry per visible node, row by row and from left to right. The first is the
    top node.
    """

    tree: Tree
    nodes: Ints
    columns: Floats  # From 0; neighbours in a row are at least 1 apart.
    rows: Floats
    tiled: bool = False  # It shows only the opening screen and its groups, as tiles.

    @cached_property
    def width(self) -> float:
        return float(self.columns.max())

    @property
    def height(self) -> float:
        return float(self.rows[-1])

    @cached_property
    def index_of(self) -> Ints:
        """For each node of the tree, its index in the arrays, or HIDDEN."""
        places = np.full(len(self.tree), HIDDEN)
        places[self.nodes] = np.arange(len(self.nodes))
        return places

    @cached_property
    def parent_index(self) -> Ints:
        """For each entry, the index of its parent's. The top node is its own parent."""
        return np.concatenate(([0], self.index_of[self.tree.parent[self.nodes[1:]]]))

    def shows(self, node: int) -> bool:
        return bool(self.index_of[node] != HIDDEN)

    def is_expanded(self, node: int) -> bool:
        return not self.tree.is_leaf(node) and self.shows(int(self.tree.first_child[node]))


def lay_out(tree: Tree, expanded: Bools, top: int = ROOT) -> Layout:
    """Lay out the subtree under `top`, showing the children of the nodes marked in `expanded`."""
    opens = expanded & (tree.first_child >= 0)
    levels = [np.array([top])]
    while len(parents := levels[-1][opens[levels[-1]]]):
        levels.append(children_of(tree, parents))

    from_opening = is_opening(tree, top)
    if from_opening and len(levels) == 2 and len(levels[1]) > _MOST_UNTILED:
        return _tiles(tree, np.concatenate(levels))

    # Upward: each subtree's leftmost and rightmost column in every row, relative to its root.
    offsets: list[Floats] = []
    left, right = np.zeros((2, len(levels[-1]), 1))
    for level in levels[-2::-1]:
        parents = np.count_nonzero(opens[level])
        left, right = (side.reshape(parents, -1, side.shape[1]) for side in (left, right))
        shifts = _pack(left, right)
        if from_opening and level is levels[0] and opens[levels[1]].any():
            unfolded = shifts[0, opens[levels[1]]]
            shifts -= (unfolded[0] + unfolded[-1]) / 2
        offsets.append(shifts)
        outline = np.full((2, len(level), left.shape[2] + 1), np.inf)
        outline[:, :, 0] = 0
        outline[0, opens[level], 1:] = (left + shifts[:, :, None]).min(axis=1)
        outline[1, opens[level], 1:] = -(right + shifts[:, :, None]).max(axis=1)
        left, right = outline[0], -outline[1]

    columns = [np.zeros(1)]
    for level, shifts in zip(levels, reversed(offsets), strict=False):
        columns.append((columns[-1][opens[level], None] + shifts).ravel())
    rows = np.repeat(np.arange(len(levels), dtype=float), [len(level) for level in levels])
    return Layout(tree, np.concatenate(levels), np.concatenate(columns) - left.min(), rows)


def _tiles(tree: Tree, nodes: Ints) -> Layout:
    """Set the root's children in one or two centred rows."""
    count = len(nodes) - 1
    first = count if count <= _TILES_IN_A_ROW else -(-count // 2)
    rows, columns = np.divmod(np.arange(count), first)
    centred = columns + rows * (2 * first - count) / 2
    return Layout(
        tree, nodes, np.append((first - 1) / 2, centred), np.append(0, rows + FIRST_TILE_ROW), True
    )


def _pack(left: Floats, right: Floats) -> Floats:
    """Return the children's offsets from their parents, (parents, children), that keep their
    subtrees a column apart. `left` and `right` are the contours, (parents, children, rows).
    """

    def leftmost(left: Floats, right: Floats) -> Floats:
        places: Floats = np.zeros(left.shape[:2])
        for child in range(1, places.shape[1]):
            taken = (right[:, :child] + places[:, :child, None]).max(axis=1)
            places[:, child] = (taken - left[:, child]).max(axis=1) + 1
        return places

    # Midway between packing to the left and to the right, small subtrees are evenly spread.
    both: Floats = leftmost(left, right) - leftmost(-right[:, ::-1], -left[:, ::-1])[:, ::-1]
    return both / 2


def is_opening(tree: Tree, node: int) -> bool:
    return node == ROOT and tree.opening is not None


def is_group(tree: Tree, node: int) -> bool:
    """Whether a node is a branch of the opening screen."""
    return is_opening(tree, int(tree.parent[node]))


def children_of(tree: Tree, splits: Ints) -> Ints:
    """Return the children of nodes of one level, which all have equally many."""
    count = len(tree.children(splits[0])) if len(splits) else 0
    return (tree.first_child[splits, None] + np.arange(count)).ravel()


def descendants(tree: Tree) -> Ints:
    """Count the nodes below each node."""
    counts = np.zeros(len(tree), np.int64)
    for depth in range(int(tree.depth[-1]), 0, -1):
        level = np.flatnonzero(tree.depth == depth)
        np.add.at(counts, tree.parent[level], counts[level] + 1)
    return counts


def expand_to_fit(tree: Tree, top: int, fits: Callable[[Layout], bool]) -> Bools:
    """Expand the top node, then the nodes with the most users for as long as the result fits."""
    expanded: Bools = np.arange(len(tree)) == top
    waiting = list(tree.children(top))
    for _ in range(_MOST_TRIES):
        waiting = sorted((n for n in waiting if not tree.is_leaf(n)), key=tree.users.__getitem__)
        if not waiting:
            break
        node = waiting.pop()
        expanded[node] = True
        if fits(lay_out(tree, expanded, top)):
            waiting += tree.children(node)
        else:
            expanded[node] = False
    return expanded


def match_by_path(old: Tree, new: Tree) -> Ints:
    """Return for each node of `new` the node of `old` with the same path, or -1."""
    matches = np.full(len(new), -1)
    matches[ROOT] = ROOT
    # Two roots may have different branches. Below them, every split has the same three.
    pairs = [(old.find(new.path(child)), child) for child in new.children(ROOT)]
    was, now = np.array([each for each in pairs if each[0] is not None], int).reshape(-1, 2).T
    while len(now):
        matches[now] = was
        both = (old.first_child[was] >= 0) & (new.first_child[now] >= 0)
        was, now = children_of(old, was[both]), children_of(new, now[both])
    return matches


def transfer_flags(marks: Bools, old: Tree, new: Tree) -> Bools:
    """Map a flag per node of `old` to the nodes of `new` with the same paths. Others get False."""
    matches = match_by_path(old, new)
    return marks[matches] & (matches >= 0)


def spans(tree: Tree) -> tuple[Floats, Floats]:
    """Return where each node starts and ends, from 0 to 1, if it is as wide as its users."""
    widths, starts = tree.users / max(tree.users[ROOT], 1), np.zeros(len(tree))
    for depth in range(int(tree.depth[-1])):
        parents = tree.splits[tree.depth[tree.splits] == depth]
        children = children_of(tree, parents).reshape(len(parents), -1)
        starts[children] = starts[parents, None] + widths[children].cumsum(1) - widths[children]
    return starts, starts + widths


def nearest(tree: Tree, path: str) -> int:
    """Return the node at this path, or the leaf where the path leaves the tree."""
    while (node := tree.find(path)) is None:
        path = path[:-1]
    return node
