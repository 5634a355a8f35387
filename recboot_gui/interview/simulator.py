"""Simulated interviews: users answer an interviewer's questions from their ratings.

Node statistics, calibration, edits, replays and comparisons all interview people here. Everyone
moves on one page at a time, and people who have answered alike share one call to the policy.
"""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.policy import Policy
from recboot_gui.questions.evidence import NO_ITEM, EvidenceBatch, padded
from recboot_gui.questions.replies import as_answers, rating_table
from recboot_gui.questions.topics import simulated_marks
from recboot_gui.system.parallel import Workers

_PEOPLE_AT_ONCE = 48
_MOST_CHUNKS = 200


@dataclass(frozen=True)
class UserModel:
    """How simulated users behave.

    By default they fill in the opening screen, and then say like, dislike or unknown.
    """

    chooses_topics: bool = True  # From the likes that they recall,
    avoids_topics: bool = True  # and they turn down some that those lack.
    attributes: tuple[str, ...] | None = (
        None  # They tell these where the data has them; None is all.
    )
    grades: Literal["none", "top", "all"] = "none"  # Which ratings they give as they are.
    volunteers_all: bool = False  # They hand over all their ratings before any question.
    stops_as_planned: bool = False  # They never ask for more questions.


VISITORS = UserModel()
SKIPPERS = UserModel(chooses_topics=False, attributes=())


@dataclass(frozen=True, eq=False)
class Interviews:
    """What some users were asked and what they said. Each array has a row for each of them."""

    users: Ints  # Their places in the ratings that they answered from.
    said: EvidenceBatch
    # (users, 1 + pages): their number of answers before the first page, and after each one.
    page_ends: Ints
    from_trees: Ints  # How many of their questions came from a tree.
    has_opening: bool  # Whether they met the opening screen.

    def after(self, questions: Ints) -> Ints:
        """Return (users, len(questions)): their number of answers after so many questions."""
        return (self.page_ends[:, :1] + questions).clip(max=self.page_ends[:, -1:])


def simulate(
    interviewer: Interviewer,
    known: Ratings,
    workers: Workers,
    user_model: UserModel = VISITORS,
    users: Ints | None = None,
    questions: int | None = None,
    start: EvidenceBatch | None = None,
) -> Interviews:
    """Interview `users`, by default all, who know the ratings in `known` and nothing else.

    Without `questions`, an interview has its planned length. With it, it ends after that many, and
    is extended to that many where the policy can go on. `start` is what the users have said
    already, in place of what the user model would say on the opening screen.
    """
    users = np.arange(known.n_users) if users is None else users
    workers = workers if interviewer.thread_safe else Workers(monitor=workers.monitor)
    policies = (interviewer.policy, *interviewer.alternatives)
    extended = interviewer.policy.endless and not user_model.stops_as_planned

    def with_replies(said: EvidenceBatch, items: Ints) -> EvidenceBatch:
        values = rating_table(known, users, items)
        grades = _grades(values, known, user_model)
        return said.with_answers(items, as_answers(values, known.scale), grades)

    said = _opening(interviewer, known, user_model)[users] if start is None else start
    if user_model.volunteers_all:
        said = with_replies(
            said, padded([known.items[known.rows(u)].tolist() for u in users.tolist()])
        )
    page_ends, from_trees = [said.counts], np.zeros(len(users), np.int64)
    while len(users):
        shown = said.counts - page_ends[0]
        length = np.full(len(users), np.iinfo(np.int32).max if questions is None else questions)
        if questions is None or not extended:
            length = np.minimum(length, interviewer.policy.planned(said, shown))
        still_asked = said.counts > page_ends[-2] if len(page_ends) > 1 else True
        pages = _next_pages(policies, said, (length - shown) * still_asked, workers)
        if (pages == NO_ITEM).all():
            break
        from_trees += interviewer.policy.in_tree(said) * (pages != NO_ITEM).sum(axis=1)
        said = with_replies(said, pages)
        page_ends.append(said.counts)
    return Interviews(users, said, np.column_stack(page_ends), from_trees, bool(said.choices))


def _next_pages(
    policies: tuple[Policy, ...], said: EvidenceBatch, room: Ints, workers: Workers
) -> Ints:
    """Return each person's next page, cut to the `room` that is left in their interview."""
    pages: Ints = np.empty((len(said), 0), np.int32)
    for turn, policy in enumerate(policies):
        people = np.flatnonzero((room > 0) & (np.arange(len(said)) % len(policies) == turn))
        if len(people):
            own = _pages_of(policy, said[people], int(room.max()), workers)
            pages = _widened(pages, own.shape[1])
            pages[people, : own.shape[1]] = own
    return np.where(np.arange(pages.shape[1]) < room[:, None], pages, NO_ITEM)


def _pages_of(policy: Policy, said: EvidenceBatch, most: int, workers: Workers) -> Ints:
    distinct, places = said.distinct()
    chunks = min(-(-len(distinct) // _PEOPLE_AT_ONCE), _MOST_CHUNKS)
    rows = np.array_split(np.arange(len(distinct)), chunks)
    parts = workers.map(lambda own: policy.pages(distinct[own], most), rows)
    width = max(part.shape[1] for part in parts)
    return np.vstack([_widened(part, width) for part in parts])[places]


def _widened(pages: Ints, width: int) -> Ints:
    missing = max(width - pages.shape[1], 0)
    return np.hstack((pages, np.full((len(pages), missing), NO_ITEM, np.int32)))


def _grades(values: Floats, known: Ratings, user_model: UserModel) -> Floats:
    """Return the ratings that users give as they are, and NaN for the others."""
    lowest = {"none": np.inf, "top": known.scale.high, "all": -np.inf}[user_model.grades]
    return np.where((values >= np.float32(lowest)) & known.graded, values, np.nan)


def _opening(interviewer: Interviewer, known: Ratings, user_model: UserModel) -> EvidenceBatch:
    """Return every user as they leave the opening screen."""
    told = user_model.attributes
    choices = [
        each
        for each in interviewer.choices
        if (user_model.chooses_topics if isinstance(each, str) else told is None or each[0] in told)
    ]
    marks = simulated_marks(known, choices)
    if not user_model.avoids_topics:
        marks[marks == Answer.DISLIKE] = Answer.UNKNOWN
    return EvidenceBatch.of_marks(choices, marks)
