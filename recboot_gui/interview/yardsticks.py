"""How well predictions serve a user: by rating error where there are ratings, else by ranking."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.predictor import Predictions, Predictor
from recboot_gui.interview.ranking import NO_ITEM, top_items
from recboot_gui.system.parallel import Workers, kernel, spans
from recboot_gui.trees.tree import NO_QUESTION

Forecaster = Callable[[Ints, Ints], Predictions]  # As `Predictor.forecast_each`.

_CHUNK_CELLS = 800_000
_DISCOUNTS = 1 / np.log2(np.arange(10) + 2)


class Yardstick(ABC):
    """A group's score is `pooled` from its users' sums and counts."""

    key: str
    label: str
    better: int  # 1 when higher is better, -1 when lower is.

    @abstractmethod
    def counts(self, people: HeldOut) -> Ints:
        """Return each user's weight."""

    @abstractmethod
    def sums(self, predictions: Predictions, rows: Ints, people: HeldOut, users: Ints) -> Floats:
        """Score each user against their row of the predictions."""

    def pooled(self, sums: Floats, counts: Ints | Floats) -> Floats:
        """NaN where nothing is counted."""
        means: Floats = sums / np.where(counts > 0, counts, np.nan)
        return means

    def after_answers(
        self,
        forecaster: Forecaster,
        people: HeldOut,
        users: Ints,
        items: Ints,
        answers: Ints,
        workers: Workers,
    ) -> Floats:
        """Return the sums of users who gave `answers` to `items`, both (users, count).

        Items may be padded with NO_QUESTION. People who answered alike share one forecast.
        """
        kinds = np.zeros(len(users), np.int64)
        for codes in (3 * (items.astype(np.int64) + 1) + answers).T:
            kinds = np.unique(kinds << 32 | codes, return_inverse=True)[1]
        lengths = (items != NO_QUESTION).sum(axis=1)
        order = np.lexsort((kinds, lengths))
        bounds = np.flatnonzero(np.diff(kinds[order], prepend=-1, append=-1))
        sums = np.empty(len(users))

        def score(span: tuple[int, int]) -> None:
            firsts, own = order[bounds[slice(*span)]], order[bounds[span[0]] : bounds[span[1]]]
            asked, shape = items[firsts] != NO_QUESTION, (len(firsts), lengths[firsts[0]])
            given = (table[firsts][asked].reshape(shape) for table in (items, answers))
            rows = np.repeat(np.arange(len(firsts)), np.diff(bounds[span[0] : span[1] + 1]))
            sums[own] = self.sums(forecaster(*given), rows, people, users[own])

        if len(users):
            ratings = np.add.reduceat(people.scored.user_counts[users[order]], bounds[:-1])
            cuts = {stop for _, stop in spans(ratings + people.scored.n_items, _CHUNK_CELLS)}
            cuts.update(np.flatnonzero(np.diff(lengths[order[bounds[:-1]]])) + 1)
            stops = sorted(cuts)
            workers.map(score, zip([0, *stops], stops, strict=False))
        return sums


class _Rmse(Yardstick):
    key, label, better = "rmse", "RMSE", -1

    def counts(self, people: HeldOut) -> Ints:
        return people.scored.user_counts

    def sums(self, predictions: Predictions, rows: Ints, people: HeldOut, users: Ints) -> Floats:
        scored = people.scored
        table = np.ascontiguousarray(predictions.ratings(np.arange(scored.n_items)), np.float32)
        return _squared_errors(scored.starts, scored.items, scored.values, users, table, rows)

    def pooled(self, sums: Floats, counts: Ints | Floats) -> Floats:
        return np.sqrt(super().pooled(sums, counts))


class _Ndcg(Yardstick):
    """For logs, where every scored row is a like."""

    key, label, better = "ndcg", f"NDCG@{len(_DISCOUNTS)}", 1

    def counts(self, people: HeldOut) -> Ints:
        return np.ones(people.n_users, np.int64)

    def sums(self, predictions: Predictions, rows: Ints, people: HeldOut, users: Ints) -> Floats:
        known, scored, ranking = people.known, people.scored, predictions.ranking()
        sums = np.empty(len(users))
        for place, (user, row) in enumerate(zip(users.tolist(), rows.tolist(), strict=True)):
            allowed, liked = np.ones(known.n_items, bool), np.zeros(known.n_items + 1, bool)
            allowed[known.items[known.rows(user)]] = False
            liked[scored.items[scored.rows(user)]], liked[NO_ITEM] = True, False
            (top,) = top_items(ranking[row : row + 1], allowed, len(_DISCOUNTS))
            sums[place] = liked[top] @ _DISCOUNTS / _DISCOUNTS[: scored.user_counts[user]].sum()
        return sums


RMSE, NDCG = _Rmse(), _Ndcg()


def yardstick_of(predictor: Predictor) -> Yardstick:
    return RMSE if predictor.has_ratings else NDCG


@kernel
def _squared_errors(
    starts: Ints, items: Ints, values: Floats, users: Ints, predictions: Floats, rows: Ints
) -> Floats:
    errors = np.empty(len(users))
    for k in range(len(users)):
        predicted, total = predictions[rows[k]], 0.0
        for row in range(np.uint64(starts[users[k]]), np.uint64(starts[users[k] + 1])):
            total += np.float64(values[row] - predicted[np.uint32(items[row])]) ** 2
        errors[k] = total
    return errors
