"""Held-out users taken through the whole interview, as visitors are: every tree, and past it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from recboot_gui.core.arrays import Floats, Ints
from recboot_gui.core.progress import SILENT, Monitor
from recboot_gui.data.ratings import Answer
from recboot_gui.data.split import HeldOut
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.model import Model
from recboot_gui.system.parallel import start_workers
from recboot_gui.trees.tree import NO_QUESTION

MOST_USERS = 2000

Respondent = Callable[[int], Answer]


@dataclass(frozen=True, eq=False)
class Sittings:
    """A row for each of `users`, who are all of `people` or a random MOST_USERS of them."""

    people: HeldOut
    users: Ints
    asked: Ints  # (users, most questions), padded with NO_QUESTION
    before: Floats  # The yardstick's sums with no questions asked,
    after: Floats  # and at the end.


_KEPT: WeakKeyDictionary[Model, Sittings] = WeakKeyDictionary()


def respondent(people: HeldOut, user: int) -> Respondent:
    known = people.known
    likes = known.scale.likes(known.values[known.rows(user)])
    liked = dict(zip(known.items[known.rows(user)].tolist(), likes.tolist(), strict=True))
    meanings = {True: Answer.LIKE, False: Answer.DISLIKE, None: Answer.UNKNOWN}
    return lambda item: meanings[liked.get(item)]


def pages_answered(conversation: Conversation, reply: Respondent) -> Iterator[Sequence[int]]:
    while page := conversation.page:
        for item in page:
            conversation.answer(item, reply(item))
        yield page


def sittings_of(model: Model, people: HeldOut, monitor: Monitor = SILENT) -> Sittings:
    if (kept := _KEPT.get(model)) and kept.people is people:
        return kept
    users = np.sort(np.random.default_rng(0).permutation(people.n_users)[:MOST_USERS])
    said = []
    for place, user in enumerate(users.tolist()):
        monitor.report("Interviewing the held-out users", place / len(users))
        conversation = Conversation(model.interviewer)
        for _ in pages_answered(conversation, respondent(people, user)):
            monitor.check()
        said.append(conversation.evidence.arrays())
    shape = len(users), max((len(items) for items, _ in said), default=0)
    asked, answers = np.full(shape, NO_QUESTION), np.full(shape, Answer.UNKNOWN, np.int8)
    for place, (items, given) in enumerate(said):
        asked[place, : len(items)], answers[place, : len(items)] = items, given
    with start_workers(None, monitor) as workers:
        before, after = (
            model.yardstick.after_answers(
                model.predictor.forecast_each, people, users, asked[:, :n], answers[:, :n], workers
            )
            for n in (0, shape[1])
        )
    _KEPT[model] = sittings = Sittings(people, users, asked, before, after)
    return sittings
