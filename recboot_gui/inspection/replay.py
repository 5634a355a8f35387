"""One held-out user or typed taste, taken through the interview a page at a time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import HeldOut
from recboot_gui.inspection.analysis import TreeAnalysis, interviews_of
from recboot_gui.inspection.taste import Taste
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.model import Model
from recboot_gui.interview.reasons import Pick, explain
from recboot_gui.interview.scoring import LIST_LENGTH
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import Workers, start_workers

_BEFORE_THE_OPENING = -1  # As a number of answers.


@dataclass(frozen=True, eq=False)
class UserChanges:
    """Held-out users, first those whom the interview hurts most."""

    users: Ints
    ids: list[str]
    counts: Ints  # Of their scored ratings.
    changes: Floats  # Their score at the end, less that with no questions asked.
    hurt: int


@dataclass(frozen=True, eq=False)
class Step:
    evidence: Evidence  # All that has been said by its end.
    answers: Mapping[int, Answer]  # Its own.
    picks: list[Pick]
    volunteered: bool = False
    opening: bool = False  # It is the opening screen.
    score: float = math.nan


@dataclass(frozen=True, eq=False)
class Replay:
    steps: list[Step]  # The first comes before any question.
    scored: Mapping[int, float] = field(default_factory=dict)  # A user's kept-back ratings.


def user_changes_of(analysis: TreeAnalysis, monitor: Monitor = SILENT) -> UserChanges:
    metric, scored, users = analysis.model.metric, analysis.people.scored, analysis.sample()
    after = analysis.interviewed(analysis.model, users, monitor)
    with start_workers(None, monitor) as workers:
        start = np.full((len(users), 1), _BEFORE_THE_OPENING)
        before = metric.measure(
            analysis.model.interviewer, analysis.people, after.interviews, start, workers
        )
    changes = metric.pooled(after.sums, after.counts) - metric.pooled(*before)[:, 0]
    order = np.argsort(metric.better * changes, kind="stable")
    users, hurt = users[order], (metric.better * changes < 0).sum()
    ids = [scored.user_ids[user] for user in users]
    return UserChanges(users, ids, scored.user_counts[users], changes[order], int(hurt))


def replay_user(model: Model, people: HeldOut, user: int, monitor: Monitor = SILENT) -> Replay:
    """Their lists leave out their ratings that are not scored, as when lists are scored."""
    interviewer, known, scored = model.interviewer, people.known, people.scored
    workers, items = Workers(monitor=monitor), scored.items[scored.rows(user)]
    done = interviews_of(model, people, np.array([user]), workers)
    ends, steps = [*[_BEFORE_THE_OPENING] * done.has_opening, *done.page_ends[0].tolist()], []
    (scores,) = model.metric.pooled(
        *model.metric.measure(interviewer, people, done, np.array([ends]), workers)
    )
    for start, end, score in zip([ends[0], *ends], ends, scores.tolist(), strict=False):
        lister = Lister(interviewer, done.said.first(np.array([end])), interviewer.style)
        step = _step(lister, max(end, 0) - max(start, 0), known.items[known.rows(user)].tolist())
        steps.append(replace(step, opening=start < 0 <= end, score=score))
    return Replay(
        steps, dict(zip(items.tolist(), scored.values[scored.rows(user)].tolist(), strict=True))
    )


def replay_taste(model: Model, taste: Taste, mark_topics: bool = True) -> Replay:
    """Titles that the taste names, and that nobody asked about, are volunteered at the end."""
    interviewer, conversation = model.interviewer, Conversation(model.interviewer)

    def answering(items: Sequence[int]) -> Step:
        for item in items:
            conversation.answer(item, taste.answer(item))
        return _step(
            Lister(interviewer, conversation.evidence.batch, interviewer.style), len(items), []
        )

    steps = [answering(())]
    if interviewer.choices:
        for topic, answer in taste.topics.items():
            if mark_topics and topic in interviewer.choices:
                conversation.mark_topic(topic, answer)
        steps.append(replace(answering(()), opening=True))
    while conversation.page:
        steps.append(answering(conversation.page))
    if unasked := [item for item in taste.titles if item not in conversation.evidence.answers]:
        steps.append(replace(answering(unasked), volunteered=True))
    return Replay(steps)


def _step(lister: Lister, new_answers: int, exclude: list[int]) -> Step:
    evidence = lister.said.person(0)
    latest = list(evidence.answers.items())[len(evidence.answers) - new_answers :]
    return Step(evidence, dict(latest), explain(lister, lister.top(LIST_LENGTH, exclude)))
