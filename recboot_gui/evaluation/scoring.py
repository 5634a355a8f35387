"""How one strategy's predictions fare for each held-out user, after each number of questions."""

from collections.abc import Iterable, Sequence
from typing import Protocol

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.split import HeldOut
from recboot_gui.evaluation.sittings import Sitting
from recboot_gui.interview.ranking import top_items


class Predictions(Protocol):
    """A row for each step, or one row for them all."""

    def ratings(self, items: Ints) -> Floats: ...

    def ranking(self) -> Floats: ...


class UserScores:
    """Arrays by (user, step), filled in one sitting at a time."""

    def __init__(self, users: HeldOut, steps: Sequence[int], k: int) -> None:
        self.users, self.steps = users, np.array(steps)
        shape = (users.n_users, len(steps))
        self.squared, self.absolute = np.zeros(shape), np.zeros(shape)  # Sums of errors.
        self.lists = np.zeros((*shape, k), np.int32)  # Padded with NO_ITEM.
        self.hits = np.zeros((*shape, k), dtype=bool)
        self.given = np.zeros((*shape, 3), np.int64)  # Likes, dislikes and unknowns so far.
        self.relevant = np.zeros(users.n_users, np.int64)  # Likes among the scored ratings.
        self.from_trees = np.zeros(users.n_users, np.int64)

    def fill(
        self, sittings: Iterable[tuple[Sitting, Predictions]], stage: str, monitor: Monitor
    ) -> "UserScores":
        done = 0
        for sitting, predictions in sittings:
            answers = np.eye(3, dtype=np.int64)[[answer for _, answer in sitting.route]]
            so_far = np.vstack(([0, 0, 0], answers.cumsum(axis=0)))
            self.given[sitting.users] = so_far[np.minimum(self.steps, len(answers))]
            self.from_trees[sitting.users] = sitting.from_trees
            ranking = predictions.ranking()
            for user in sitting.users.tolist():
                monitor.report(stage, done / self.users.n_users)
                self._score(user, predictions, ranking)
                done += 1
        return self

    def _score(self, user: int, predictions: Predictions, ranking: Floats) -> None:
        known, scored = self.users.known, self.users.scored
        items, values = scored.items[scored.rows(user)], scored.values[scored.rows(user)]
        errors = predictions.ratings(items).astype(float) - values
        self.squared[user] = np.einsum("si,si->s", errors, errors)
        self.absolute[user] = np.abs(errors).sum(axis=1)

        allowed = np.ones(known.n_items, dtype=bool)
        allowed[known.items[known.rows(user)]] = False
        liked = np.zeros(known.n_items + 1, dtype=bool)  # The last place is NO_ITEM's.
        liked[items] = likes = scored.scale.likes(values)
        self.lists[user] = lists = top_items(ranking, allowed, self.lists.shape[2])
        self.hits[user], self.relevant[user] = liked[lists], likes.sum()
