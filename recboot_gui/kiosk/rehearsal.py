"""Held-out users as a stage's audience: the steps that they would take, and when."""

import random
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, pairwise
from typing import Any

import numpy as np

from recboot_gui.core.errors import DataError
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Ratings
from recboot_gui.data.split import SplitRatings
from recboot_gui.data.visits.records import BlindTest, Screen, Source, VisitStep
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interviewer import ListStyle
from recboot_gui.interview.simulator import Interviews, simulate
from recboot_gui.kiosk.blind_test import Rival, shelf_for
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.recording import StepRecorder
from recboot_gui.kiosk.step import Step
from recboot_gui.questions.evidence import Evidence
from recboot_gui.system.parallel import Workers

AUDIENCE = 80

_ARRIVAL_SECONDS = 20  # Everyone joins within this time,
_VISIT_SECONDS = (8, 16)  # and is far quicker than a real visitor.

Cue = tuple[float, VisitStep]  # Seconds from the start, and the step that is due then.


def rehearse(
    prepared: PreparedModel,
    data: SplitRatings | None,
    rival: Rival | None,
    audience: int = AUDIENCE,
    monitor: Monitor = SILENT,
) -> list[Cue]:
    """Return the steps in the order of time, or raise DataError if nobody is held out.

    The users are of the validation half, since the other half is kept for comparisons.
    """
    if data is None:
        raise DataError("Rehearsing needs a project. A model file holds no users.")
    people, model = data.validation, prepared.model
    if not people.n_users:
        raise DataError("Nobody can rehearse: this model has no held-out users.")
    users = np.random.default_rng(0).permutation(people.n_users)[:audience]
    interviews = simulate(
        model.interviewer, people.answering, Workers(monitor=monitor), users=users
    )
    recorder, chance = StepRecorder(model, Source.SIMULATED), random.Random(0)
    cues: list[Cue] = []
    for row, user in enumerate(users.tolist()):
        monitor.check()
        said = interviews.said.person(row)
        test = _blind_test(prepared, said, rival, people.scored, user) if rival else None
        steps = list(_steps(recorder, interviews, row, test))
        arrival = _ARRIVAL_SECONDS * row / len(users)
        pace = chance.uniform(*_VISIT_SECONDS) / len(steps)
        cues += [(arrival + pace * step.number, step) for step in steps]
    return sorted(cues, key=lambda cue: cue[0])


def _steps(
    recorder: StepRecorder, interviews: Interviews, row: int, test: BlindTest | None
) -> Iterator[VisitStep]:
    """Yield one user's steps: the opening screen, each page, and their list."""
    numbers, own = count(), interviews.said[row : row + 1]

    def step(screen: Screen, said: Evidence, **others: Any) -> VisitStep:
        return recorder.step(f"simulated {row}", next(numbers), screen, 0, said, **others)

    if interviews.has_opening:
        yield step(Screen.TOPICS, Evidence())
    for start, end in pairwise(interviews.page_ends[row].tolist()):
        if end > start:
            yield step(Screen.PAGE, own.first(np.array([start])).person(0))
    yield step(Screen.LIST, own.person(0), blind_test=test)


def _blind_test(
    prepared: PreparedModel, said: Evidence, rival: Rival, kept_back: Ratings, user: int
) -> BlindTest:
    """The user picks the titles on the shelf that they liked among their kept-back ratings."""
    model, rows = prepared.model, kept_back.rows(user)
    style = ListStyle(prepared.distinctiveness, prepared.variety)
    step = Step(prepared, Conversation(model.interviewer, said), style)
    test = shelf_for(step, said.topics, rival, seed=str(user))
    liked = kept_back.items[rows][kept_back.scale.likes(kept_back.values[rows])]
    ids = {model.catalogue.ids[item] for item in liked.tolist()}
    return replace(test, picked=tuple(each for each in test.shelf if each in ids))
