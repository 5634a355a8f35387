"""One held-out user or typed taste, taken through the interview a page at a time."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import HeldOut
from recboot_gui.inspection.analysis import TreeAnalysis
from recboot_gui.inspection.taste import Taste
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.listing import Lister
from recboot_gui.interview.model import Model
from recboot_gui.interview.reasons import Pick, explain
from recboot_gui.interview.scoring import LIST_LENGTH
from recboot_gui.interview.simulator import simulate
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import Workers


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
    score: float = math.nan
    predictions: Floats | None = None  # Of a user's scored ratings.


@dataclass(frozen=True, eq=False)
class Replay:
    steps: list[Step]  # The first comes before any question.
    scored: Mapping[int, float] = field(default_factory=dict)  # A user's kept-back ratings.


def user_changes_of(analysis: TreeAnalysis, monitor: Monitor = SILENT) -> UserChanges:
    metric, scored, users = analysis.model.metric, analysis.people.scored, analysis.sample()
    before, after = (
        analysis.interviewed(analysis.model, users, monitor, most) for most in (0, None)
    )
    changes = metric.pooled(after.sums, after.counts) - metric.pooled(before.sums, before.counts)
    order = np.argsort(metric.better * changes, kind="stable")
    users, hurt = users[order], (metric.better * changes < 0).sum()
    ids = [scored.user_ids[user] for user in users]
    return UserChanges(users, ids, scored.user_counts[users], changes[order], int(hurt))


def replay_user(model: Model, people: HeldOut, user: int, monitor: Monitor = SILENT) -> Replay:
    """Their lists leave out what they answer from, as when lists are scored."""
    interviewer, known, scored = model.interviewer, people.known, people.scored
    workers, items = Workers(monitor=monitor), scored.items[scored.rows(user)]
    done = simulate(interviewer, known, workers, users=np.array([user]))
    (scores,) = model.metric.pooled(
        *model.metric.measure(interviewer, people, done, done.page_ends, workers)
    )
    ends, steps = done.page_ends[0].tolist(), []
    for start, end, score in zip([0, *ends], ends, scores.tolist(), strict=False):
        lister = Lister(interviewer, done.said.first(np.array([end])), interviewer.style)
        step = _step(lister, end - start, known.items[known.rows(user)].tolist())
        ratings = (
            lister.predictions.ratings(items)[0] if interviewer.predictor.has_ratings else None
        )
        steps.append(replace(step, score=score, predictions=ratings))
    return Replay(
        steps, dict(zip(items.tolist(), scored.values[scored.rows(user)].tolist(), strict=True))
    )


def replay_taste(model: Model, taste: Taste, choose_topics: bool = False) -> Replay:
    """Titles that the taste names, and that nobody asked about, are volunteered at the end."""
    interviewer, conversation = model.interviewer, Conversation(model.interviewer)

    def answering(items: Sequence[int]) -> Step:
        for item in items:
            conversation.answer(item, taste.answer(item))
        return _step(
            Lister(interviewer, conversation.evidence.batch, interviewer.style), len(items), []
        )

    for topic in taste.topics if choose_topics else ():
        if topic in model.predictor.topics:
            conversation.mark_topic(topic, Answer.LIKE)
    steps = [answering(())]
    while conversation.page:
        steps.append(answering(conversation.page))
    if unasked := [item for item in taste.titles if item not in conversation.evidence.answers]:
        steps.append(replace(answering(unasked), volunteered=True))
    return Replay(steps)


def _step(lister: Lister, new_answers: int, exclude: list[int]) -> Step:
    evidence = lister.said.person(0)
    latest = list(evidence.answers.items())[len(evidence.answers) - new_answers :]
    return Step(evidence, dict(latest), explain(lister, lister.top(LIST_LENGTH, exclude)))
