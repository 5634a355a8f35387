"""Comparing what was predicted in simulated interviews with the ratings that users kept back."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from recboot_gui.core.arrays import Bools, Floats, Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.predictor import EVERY_ITEM
from recboot_gui.interview.ranking import Audience
from recboot_gui.interview.simulator import Interviews
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch
from recboot_gui.questions.replies import answer_table
from recboot_gui.system.parallel import Workers, kernel, spans

LIST_LENGTH = 10

_CHUNK_CELLS = 500_000
_ROW_CELLS = 2500, 20_000  # What a row of predictions is taken to cost, at least and at most.


@dataclass(frozen=True, eq=False)
class UserScores:
    """The raw results that metrics are made of, for each interviewed user and each step."""

    people: HeldOut
    interviews: Interviews
    steps: Ints  # (users, steps): how many answers each prediction was made from
    errors: Floats | None  # (users, steps, 2): sums of squared and of absolute rating errors
    lists: Ints  # (users, steps, k), padded with NO_ITEM
    popularity: Ints | None = None  # (every id): training users who know it; for that metric only

    @cached_property
    def counts(self) -> Ints:
        """(users, 1): each user's number of scored ratings."""
        return self.people.scored.user_counts[self.interviews.users, None]

    @cached_property
    def relevant(self) -> Ints:
        """(users, steps): the likes among those that are left for a list to find."""
        scored = self.people.scored
        likes = np.append(0, scored.scale.likes(scored.values).cumsum())
        return np.diff(likes[scored.starts])[self.interviews.users, None] - self.picked

    @cached_property
    def picked(self) -> Ints:
        """(users, steps): the scored likes that were picked on the pages, as they are on a log."""
        said, scored = self.interviews.said, self.people.scored
        liked = answer_table(scored, self.interviews.users, said.items) == Answer.LIKE
        running = np.pad((liked & (not scored.graded)).cumsum(axis=1), ((0, 0), (1, 0)))
        return np.take_along_axis(running, self.steps.clip(0), axis=1)

    @cached_property
    def hits(self) -> Bools:
        """Whether each place of `lists` holds one of those likes."""
        flat = self.lists.reshape(len(self.lists), self.lists.shape[1] * self.lists.shape[2])
        answers = answer_table(self.people.scored, self.interviews.users, flat)
        hits: Bools = answers.reshape(self.lists.shape) == Answer.LIKE
        return hits

    @cached_property
    def shown(self) -> Ints:
        """(users, steps): the questions asked so far."""
        return self.steps - self.interviews.page_ends[:, :1]

    @cached_property
    def given(self) -> Ints:
        """(users, steps, 3): how many of those got each Answer."""
        answers = np.eye(len(Answer), dtype=np.int32)[self.interviews.said.answers]
        running = np.pad(answers.cumsum(axis=1), ((0, 0), (1, 0), (0, 0)))
        rows = np.arange(len(running))[:, None]
        given: Ints = running[rows, self.steps] - running[rows, self.interviews.page_ends[:, :1]]
        return given


def score(
    interviewer: Interviewer,
    people: HeldOut,
    interviews: Interviews,
    steps: Ints,
    workers: Workers,
    k: int = LIST_LENGTH,
    ratings: bool = True,
    on_progress: Callable[[float], None] = lambda done: None,
) -> UserScores:
    """Predict from each user's first `steps` answers, (users, steps) and rising along a row.
    A step of −1 comes before the opening screen.

    Lists have `k` places, and leave out all that a user answers from. With `k` 0 none are made,
    and without `ratings`, or on a log, no rating is predicted.
    """
    workers = workers if interviewer.thread_safe else Workers(monitor=workers.monitor)
    ratings = ratings and people.scored.graded and interviewer.predictor.has_ratings
    errors, lists = np.zeros((*steps.shape, 2)), np.full((*steps.shape, k), NO_ITEM, np.int32)
    known, scored = people.known, people.scored
    chunk_cells = _CHUNK_CELLS if interviewer.predictor.vectorised else 1

    def score_chunk(task: tuple[int, EvidenceBatch, Ints, Ints]) -> None:
        step, said, own, rows = task
        lister, users = Lister(interviewer, said, interviewer.style), interviews.users[own]
        if ratings:
            table = _rating_table(lister, scored, users)
            errors[own, step] = _errors(
                scored.starts, scored.items, scored.values, users,
                table, rows, np.float32(interviewer.predictor.global_mean),
            )  # fmt: skip
        if k:
            audience = Audience(rows, known.starts[users], known.starts[users + 1], known.items)
            lists[own, step] = lister.lists(k, audience)

    def chunks(step: int, own: Ints) -> list[tuple[int, EvidenceBatch, Ints, Ints]]:
        """Users who have answered alike share a row of predictions, so they go together."""
        said, rows = interviews.said[own].first(steps[own, step]).distinct()
        order = np.argsort(rows, kind="stable")
        own, rows = own[order], rows[order]
        costs = np.bincount(rows, scored.user_counts[interviews.users[own]])
        cuts = spans(costs + np.clip(known.n_items, *_ROW_CELLS), chunk_cells)
        runs = (slice(*np.searchsorted(rows, cut)) for cut in cuts)
        return [
            (step, said[first:stop], own[run], rows[run] - first)
            for (first, stop), run in zip(cuts, runs, strict=True)
        ]

    for step, moved in enumerate(np.diff(steps, axis=1, prepend=-2).T > 0):
        on_progress(step / steps.shape[1])
        # An interview that has ended keeps its last prediction.
        errors[:, step], lists[:, step] = errors[:, step - 1], lists[:, step - 1]
        if moved.any():
            workers.map(score_chunk, chunks(step, np.flatnonzero(moved)))
    return UserScores(people, interviews, steps, errors if ratings else None, lists)


def _rating_table(lister: Lister, scored: Ratings, users: Ints) -> Floats:
    """Return (rows, items). Where these users are scored on few items, only those are filled in."""
    count = len(lister.interviewer.catalogue)
    if lister.interviewer.predictor.vectorised and 4 * scored.user_counts[users].sum() > count:
        return np.ascontiguousarray(lister.predictions.ratings(EVERY_ITEM), np.float32)
    items = np.unique(np.concatenate([scored.items[scored.rows(user)] for user in users]))
    table, items = np.empty((len(lister.said), count), np.float32), items[items < count]
    table[:, items] = lister.predictions.ratings(items)
    return table


@kernel
def _errors(
    starts: Ints, items: Ints, values: Floats, users: Ints,
    predictions: Floats, rows: Ints, global_mean: np.float32,
) -> Floats:  # fmt: skip
    """A scored item may lie past the catalogue's end. It is predicted as the global mean."""
    sums = np.empty((len(users), 2))
    for k in range(len(users)):
        predicted, squared, absolute = predictions[rows[k]], 0.0, 0.0
        for row in range(np.uint64(starts[users[k]]), np.uint64(starts[users[k] + 1])):
            item = np.uint32(items[row])
            guess = predicted[item] if item < len(predicted) else global_mean
            squared += np.float64(values[row] - guess) ** 2
            absolute += abs(values[row] - guess)
        sums[k, 0], sums[k, 1] = squared, absolute
    return sums
