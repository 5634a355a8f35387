"""How one strategy fares for each held-out user, after each number of questions."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.core.progress import Monitor
from recboot_gui.data.split import HeldOut
from recboot_gui.evaluation.options import Options
from recboot_gui.evaluation.sittings import Manner, Sitting, Topics, sittings
from recboot_gui.interview.interviewer import Interviewer, ListStyle
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.ranking import NO_ITEM
from recboot_gui.system.parallel import Workers

_USERS_AT_ONCE = 100


@dataclass(frozen=True, eq=False)
class Trial:
    """What is put to the users. Several interviewers are dealt out among them in turn."""

    interviewers: Sequence[Interviewer]
    manner: Manner = field(default_factory=Manner)
    thread_safe: bool = True


class UserScores:
    """Arrays by (user, step), filled in one sitting at a time.

    A scored item may lie past the catalogue's end. Nothing was learned about it, so it is
    predicted as the global mean, and never listed.
    """

    def __init__(
        self, users: HeldOut, steps: Sequence[int], options: Options, popularity: Ints
    ) -> None:
        self.users, self.steps, self._options = users, np.array(steps), options
        self.popularity = np.pad(popularity, (0, users.known.catalogue.n_new))
        self.counts = users.scored.user_counts[:, None]
        shape = (users.n_users, len(steps))
        self.has_ratings = False
        self.squared, self.absolute = np.zeros(shape), np.zeros(shape)  # Sums of errors.
        self.lists = np.full((*shape, options.k), NO_ITEM, np.int32)
        self.hits = np.zeros((*shape, options.k), dtype=bool)
        self.given = np.zeros((*shape, 3), np.int64)  # Likes, dislikes and unknowns so far.
        self.screens = np.zeros(shape, np.int64)
        # Likes among the scored ratings, questions from trees, and choices on the opening screen.
        self.relevant, self.from_trees, self.opening = np.zeros((3, users.n_users), np.int64)

    @property
    def shown(self) -> Ints:
        shown: Ints = self.given.sum(axis=2)
        return shown

    def fill(
        self, trial: Trial, topics: Topics, stage: str, workers: Workers, monitor: Monitor
    ) -> "UserScores":
        everyone, count, done = np.arange(self.users.n_users), len(trial.interviewers), list[int]()
        self.has_ratings = self.users.scored.graded and trial.interviewers[0].predictor.has_ratings

        def interview(task: tuple[Interviewer, Ints]) -> None:
            most = int(self.steps.max())
            for sitting in sittings(task[0], self.users.known, task[1], most, trial.manner, topics):
                monitor.report(stage, len(done) / len(everyone))
                self._record(sitting, task[0], trial.manner)
                done.extend(sitting.users)

        tasks = [
            (interviewer, everyone[place::count][first : first + _USERS_AT_ONCE])
            for place, interviewer in enumerate(trial.interviewers)
            for first in range(0, len(everyone[place::count]), _USERS_AT_ONCE)
        ]
        (workers if trial.thread_safe else Workers(monitor=monitor)).map(interview, tasks)
        return self

    def _record(self, sitting: Sitting, interviewer: Interviewer, manner: Manner) -> None:
        evidence, predictor, users = sitting.evidence, interviewer.predictor, sitting.users
        starts = np.cumsum((0, *sitting.pages))
        shown, unasked = np.minimum(self.steps, starts[-1]), len(evidence.answers) - starts[-1]
        answers = np.eye(3, dtype=np.int64)[list(evidence.answers.values())[unasked:]]
        self.given[users] = np.vstack(([0, 0, 0], answers.cumsum(axis=0)))[shown]
        opened = bool(manner.topics or manner.attributes)
        self.screens[users] = np.searchsorted(starts, shown) + opened
        self.opening[users] = len(evidence.topics) + len(evidence.attributes)
        self.from_trees[users] = sitting.from_trees

        distinct, rows = np.unique(shown + unasked, return_inverse=True)
        forecast = predictor.forecast(evidence, counts := distinct.tolist())
        variety = predictor.variety if self._options.variety is None else self._options.variety
        style = interviewer.shown_with if manner.as_kiosk else ListStyle(None, variety)
        lister = Lister(interviewer, evidence, forecast, style, counts)
        known, scored = self.users.known, self.users.scored
        for user in users.tolist():
            items, values = scored.items[scored.rows(user)], scored.values[scored.rows(user)]
            if self.has_ratings:
                learned = items < known.n_items
                guesses = np.full((len(distinct), len(items)), predictor.global_mean)
                guesses[:, learned] = forecast.ratings(items[learned])
                errors = guesses - values
                self.squared[user] = np.einsum("si,si->s", errors, errors)[rows]
                self.absolute[user] = np.abs(errors).sum(axis=1)[rows]
            lists = lister.lists(self._options.k, known.items[known.rows(user)].tolist())[rows]
            liked = items[scored.scale.likes(values)]
            self.lists[user, :, : lists.shape[1]], self.relevant[user] = lists, len(liked)
            self.hits[user] = (self.lists[user, :, :, None] == liked).any(axis=2)
