"""One held-out user or typed taste, taken through the interview a page at a time."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import HeldOut
from recboot_gui.inspection.probe import Probe
from recboot_gui.inspection.sittings import Respondent, pages_answered, respondent, sittings_of
from recboot_gui.inspection.taste import Taste
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.listing import Pick
from recboot_gui.interview.model import Model
from recboot_gui.questions.evidence import Evidence

LIST_LENGTH = 10


@dataclass(frozen=True, eq=False)
class Roster:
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


def roster_of(probe: Probe, monitor: Monitor = SILENT) -> Roster:
    people, yardstick = probe.people, probe.model.yardstick
    sat = sittings_of(probe.model, people, monitor)
    counts = yardstick.counts(people)[sat.users]
    changes = yardstick.pooled(sat.after, counts) - yardstick.pooled(sat.before, counts)
    order = np.argsort(yardstick.better * changes, kind="stable")
    users, scored = sat.users[order], people.scored
    ids, hurt = [scored.user_ids[user] for user in users], (yardstick.better * changes < 0).sum()
    return Roster(users, ids, scored.user_counts[users], changes[order], int(hurt))


def replay_user(model: Model, people: HeldOut, user: int, monitor: Monitor = SILENT) -> Replay:
    """Their lists leave out what they answer from, as when lists are scored."""
    conversation, yardstick, only = Conversation(model.interviewer), model.yardstick, [user]
    known, scored = people.known, people.scored
    items, steps = scored.items[scored.rows(user)], []
    for step in _steps(conversation, respondent(people, user), known.items[known.rows(user)]):
        monitor.check()
        forecast = conversation.forecast
        sums = yardstick.sums(forecast, np.array([0]), people, np.array(only))
        score = float(yardstick.pooled(sums, yardstick.counts(people)[only])[0])
        predictions = forecast.ratings(items)[0] if model.predictor.has_ratings else None
        steps.append(replace(step, score=score, predictions=predictions))
    ratings = scored.values[scored.rows(user)]
    return Replay(steps, dict(zip(items.tolist(), ratings.tolist(), strict=True)))


def replay_taste(model: Model, taste: Taste, choose_topics: bool = False) -> Replay:
    """Titles that the taste names, and that nobody asked about, are volunteered at the end."""
    conversation = Conversation(model.interviewer)
    for topic in taste.topics if choose_topics else ():
        if topic in model.predictor.topics:
            conversation.prefer(topic)
    steps = list(_steps(conversation, taste.answer, np.arange(0)))
    if unasked := [item for item in taste.titles if item not in conversation.evidence.answers]:
        for item in unasked:
            conversation.answer(item, taste.answer(item))
        steps.append(replace(_step(conversation, unasked, []), volunteered=True))
    return Replay(steps)


def _steps(conversation: Conversation, reply: Respondent, exclude: Ints) -> Iterator[Step]:
    yield _step(conversation, [], exclude.tolist())
    for page in pages_answered(conversation, reply):
        yield _step(conversation, list(page), exclude.tolist())


def _step(conversation: Conversation, page: list[int], exclude: list[int]) -> Step:
    distinctiveness, variety = conversation.interviewer.shown_with
    top = conversation.top(LIST_LENGTH, exclude, distinctiveness, variety=variety)
    evidence = conversation.evidence
    answers = {item: evidence.answers[item] for item in page}
    return Step(evidence, answers, conversation.explain(top, distinctiveness))
