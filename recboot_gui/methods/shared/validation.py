"""Tuning on validation users: training users whom a trial fit leaves out, and then interviews."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from recboot_gui.core.arrays import Bools, Floats
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.data.split import HeldOut, hold_out
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.metrics import Metric
from recboot_gui.interview.policy import FixedList
from recboot_gui.interview.predictor import Predictor
from recboot_gui.interview.ranking import Relations
from recboot_gui.interview.simulator import SKIPPERS, Interviews, simulate
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch, padded
from recboot_gui.system.parallel import Workers

FEWEST_USERS = 40

_FOLDS = 4
_ENOUGH_USERS = 1000  # Validation users after which no further fold is fitted.
_MOST_VALIDATED = 4000  # In one fold.
_MOST_FITTED_RATINGS, _MOST_FITTED_USERS = 2_000_000, 30_000
_LISTED_ITEMS = 1500  # Rarer ones seldom reach a list, and scoring them is most of the cost.
_LIST_LENGTH = 20  # A longer list than visitors get gives a steadier NDCG.


@dataclass(frozen=True, eq=False)
class Fold:
    fitted: Ratings  # What the trial is fitted to.
    people: HeldOut  # Whom it interviews.


def validation_folds(training: Ratings, seed: int, most: int = _FOLDS) -> list[Fold]:
    """Leave out a quarter of the users in turn, until enough have been. Large data is sampled."""
    count = training.n_users
    if count < FEWEST_USERS:
        return []
    rank = np.random.default_rng(seed).permutation(count)[::-1]
    left_out = min(count // _FOLDS, _MOST_VALIDATED)
    fitted = np.clip(
        count * _MOST_FITTED_RATINGS / training.n_ratings, left_out, _MOST_FITTED_USERS
    )
    folds = []
    for fold in range(min(most, -(-_ENOUGH_USERS // left_out))):
        users: Bools = rank // left_out == fold
        if (people := hold_out(training, users, seed)).n_users:
            folds.append(Fold(training.of_users(~users & (rank < left_out + fitted)), people))
    return folds


@dataclass(frozen=True, eq=False)
class Panel:
    """A fold's users after one fixed list of questions, ready to try predictors on.

    The list is fixed so that what is tuned does not depend on which trees are grown later.
    """

    interviewer: Interviewer
    people: HeldOut
    interviews: Interviews
    workers: Workers

    @classmethod
    def of(
        cls,
        fold: Fold,
        trial: Predictor,
        asked: Sequence[int],
        relations: Relations,
        workers: Workers,
    ) -> "Panel":
        fitted, catalogue = fold.fitted, fold.fitted.catalogue
        likes = np.bincount(fitted.items, fitted.scale.likes(fitted.values), len(catalogue.ids))
        listed = np.argsort(np.argsort(-likes, kind="stable")) < min(_LISTED_ITEMS, len(catalogue))
        interviewer = Interviewer(catalogue, FixedList(asked, len(asked)), trial, listed, relations)
        return cls(
            interviewer,
            fold.people,
            simulate(interviewer, fold.people.answering, workers, SKIPPERS),
            workers,
        )

    def naming_favourites(self, count: int) -> "Panel":
        """Return the same users as they name a few of their likes, and are asked nothing."""
        known, random, users = (
            self.people.answering,
            np.random.default_rng(0),
            self.interviews.users,
        )
        liked = known.scale.likes(known.values) & self.interviewer.recommendable[known.items]
        likes = (known.items[rows][liked[rows]] for rows in map(known.rows, users))
        items = padded([random.permutation(own)[:count].tolist() for own in likes])
        answers = np.where(items == NO_ITEM, Answer.UNKNOWN, Answer.LIKE)
        return self.having_said(EvidenceBatch.of(items, answers))

    def having_said(self, said: EvidenceBatch) -> "Panel":
        ends = said.counts[:, None]
        return replace(self, interviews=replace(self.interviews, said=said, page_ends=ends))

    def sums(self, metric: Metric, predictor: Predictor, questions: int = 1000) -> Floats:
        """Return the metric's numerator, after so many questions, for each user that it counts."""
        interviewer, steps = replace(self.interviewer, predictor=predictor), np.array([questions])
        sums, counts = metric.measure(
            interviewer,
            self.people,
            self.interviews,
            self.interviews.after(steps),
            self.workers,
            _LIST_LENGTH,
        )
        return sums[counts > 0]
