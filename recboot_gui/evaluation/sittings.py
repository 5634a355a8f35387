"""Putting questions to held-out users, who answer from the known part of their ratings."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.model import Model
from recboot_gui.questions.replies import answers_to
from recboot_gui.trees.tree import items_on

Route = tuple[tuple[int, Answer], ...]
_ANSWERS = tuple(Answer)


@dataclass(frozen=True, eq=False)
class Sitting:
    """Users who meet the same questions and answer them alike, so one forecast serves them all."""

    users: Ints
    route: Route
    from_trees: int = 0  # How many of the questions came from a tree.


def fixed_sittings(questions: Sequence[int], known: Ratings) -> Iterator[Sitting]:
    users = np.arange(known.n_users)
    table = np.empty((len(users), len(questions)), np.int8)
    for place, item in enumerate(questions):
        table[:, place] = answers_to(known, users, item)
    alike: dict[bytes, list[int]] = {}
    for user, answers in enumerate(table):
        alike.setdefault(answers.tobytes(), []).append(user)
    for key, group in alike.items():
        route = tuple(zip(questions, (_ANSWERS[each] for each in key), strict=True))
        yield Sitting(np.array(group), route)


def adaptive_sittings(model: Model, known: Ratings, most: int) -> Iterator[Sitting]:
    """Hold the model's real interview, once for each distinct run of answers."""
    conversation = Conversation(model.interviewer)
    if model.policy.endless and conversation.planned < most:
        conversation.extend(most - conversation.planned)

    def carry_on(users: Ints, shown: int) -> Iterator[Sitting]:
        if shown == most or not conversation.page:
            route = tuple(conversation.answers.items())
            yield Sitting(
                users,
                route,
                _asked_by_trees(model, route, [tree.walk(dict(route)) for tree in model.trees]),
            )
            return
        item = conversation.page[0]
        answers = answers_to(known, users, item)
        for answer in sorted(set(answers.tolist())):
            conversation.answer(item, _ANSWERS[answer])
            yield from carry_on(users[answers == answer], shown + 1)
            conversation.back()

    return carry_on(np.arange(known.n_users), 0)


def _asked_by_trees(model: Model, route: Route, nodes: list[int]) -> int:
    reached = list(zip(model.trees, nodes, strict=True))
    if not all(tree.is_leaf(node) for tree, node in reached):
        return len(route)
    return len({item for tree, node in reached for item in items_on(tree.route(node))})
