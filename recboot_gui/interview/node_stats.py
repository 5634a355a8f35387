"""How well each node of a tree predicts the users who reach it."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.predictor import Predictor
from recboot_gui.system.parallel import Workers, kernel, spans
from recboot_gui.trees.routing import membership
from recboot_gui.trees.tree import Tree

_CHUNK_RATINGS = 400_000


@dataclass(frozen=True, eq=False)
class NodeStats:
    """One value per node; NaN where there are no ratings. "Held out" is the validation half."""

    train_rmse: Floats
    heldout_users: Ints
    heldout_ratings: Ints
    heldout_rmse: Floats
    parent_rmse: Floats  # Of the parent's predictions, on the same held-out ratings.

    @cached_property
    def change(self) -> Floats:
        """Below zero where the last answer helped."""
        return self.heldout_rmse - self.parent_rmse


def measure(
    index: int,
    tree: Tree,
    predictor: Predictor,
    training: Ratings,
    validation: HeldOut,
    workers: Workers,
) -> NodeStats:
    trained, held = membership(tree, training), membership(tree, validation.known)
    scored = validation.scored
    train_error, heldout_error, parent_error = np.zeros((3, len(tree)))

    def measure_nodes(nodes: Ints) -> None:
        predictions, rows = predictor.node_ratings(index, tree, nodes), np.arange(len(nodes))
        for ratings, members, errors in (
            (training, trained, train_error),
            (scored, held, heldout_error),
        ):
            where = members.order, members.first[nodes], members.stop[nodes]
            errors[nodes] = squared_errors(ratings, *where, predictions, rows)
        rows = np.flatnonzero(tree.first_child[nodes] >= 0)
        children = (tree.first_child[nodes[rows], None] + np.arange(3)).ravel()
        where = held.order, held.first[children], held.stop[children]
        parent_error[children] = squared_errors(scored, *where, predictions, np.repeat(rows, 3))

    reached = np.flatnonzero((tree.users > 0) | (held.stop > held.first))
    cuts = spans(tree.ratings[reached] + 2 * training.n_items, _CHUNK_RATINGS)
    workers.map(measure_nodes, [reached[first:stop] for first, stop in cuts])
    parent_error[0] = np.nan
    before = np.concatenate(([0], np.cumsum(scored.user_counts[held.order])))
    heldout_ratings = before[held.stop] - before[held.first]
    return NodeStats(
        train_rmse=_rmse(train_error, tree.ratings),
        heldout_users=held.stop - held.first,
        heldout_ratings=heldout_ratings,
        heldout_rmse=_rmse(heldout_error, heldout_ratings),
        parent_rmse=_rmse(parent_error, heldout_ratings),
    )


def squared_errors(
    ratings: Ratings, order: Ints, first: Ints, stop: Ints, predictions: Floats, rows: Ints
) -> Floats:
    """Sum, for each k, the errors of `predictions[rows[k]]` on users `order[first[k]:stop[k]]`."""
    table = ratings.starts, ratings.items, ratings.values
    return _squared_errors(*table, order, first, stop, predictions, rows)


def _rmse(errors: Floats, counts: Ints) -> Floats:
    return np.sqrt(errors / np.where(counts > 0, counts, np.nan))


@kernel
def _squared_errors(
    starts: Ints, items: Ints, values: Floats,
    order: Ints, first: Ints, stop: Ints, predictions: Floats, rows: Ints,
) -> Floats:  # fmt: skip
    errors = np.empty(len(rows))
    for k in range(len(rows)):
        predicted, total = predictions[rows[k]], 0.0
        for user in order[first[k] : stop[k]]:
            for row in range(np.uint64(starts[user]), np.uint64(starts[user + 1])):
                total += np.float64(values[row] - predicted[np.uint32(items[row])]) ** 2
        errors[k] = total
    return errors
