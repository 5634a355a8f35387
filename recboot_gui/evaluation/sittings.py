"""Putting questions to held-out users, who answer from the known part of their ratings."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.data.ratings import Answer, Ratings
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interviewer import Interviewer
from recboot_gui.interview.policy import TreePolicy
from recboot_gui.questions.evidence import Evidence

Topics = Sequence[tuple[str, ...]]
Reply = tuple[Answer, float | None]  # With the rating, where it is graded.

_UNKNOWN: Reply = (Answer.UNKNOWN, None)


@dataclass(frozen=True)
class Manner:
    """What people say, beyond like, dislike and "haven't seen"."""

    topics: bool = False  # They choose some on the opening screen.
    attributes: tuple[str, ...] = ()  # They tell these, where the data knows them.
    graded: bool = False
    everything: bool = False  # They hand over all their ratings, and are asked nothing.
    as_kiosk: bool = False  # They have the kiosk's grades, its length and its kind of list.


@dataclass(frozen=True, eq=False)
class Sitting:
    """Users who meet the same questions and answer them alike, so one forecast serves them all."""

    users: Ints
    evidence: Evidence
    pages: tuple[int, ...] = ()  # How many questions each page had.
    from_trees: int = 0  # How many of the questions came from a tree.


def sittings(
    interviewer: Interviewer,
    known: Ratings,
    users: Ints,
    most: int,
    manner: Manner,
    topics: Topics = (),
) -> Iterator[Sitting]:
    """Hold the real interview, once for each distinct run of answers, up to `most` questions.

    `topics` holds each user's choices on the opening screen, if there is one.
    """
    # Of the kiosk's marks, only “loved” stands for a rating.
    graded_from = np.inf if not manner.graded else known.scale.high if manner.as_kiosk else -np.inf
    goes_on = interviewer.policy.endless and not manner.as_kiosk
    replies = {user: _replies(known, user, graded_from) for user in users.tolist()}

    def carry_on(talk: Conversation, group: list[int], done: Sitting) -> Iterator[Sitting]:
        room = most - talk.shown
        if room and goes_on and (short := most - talk.planned) > 0:
            talk.extend(short)
        if not room or not (page := talk.page[:room]):
            yield Sitting(np.array(group), talk.evidence, done.pages, done.from_trees)
            return
        drawn = done.from_trees == talk.shown and _on_tree(talk)
        done = Sitting(
            users, talk.evidence, (*done.pages, len(page)), done.from_trees + drawn * len(page)
        )
        alike = defaultdict(list)
        for user in group:
            alike[tuple(replies[user].get(item, _UNKNOWN) for item in page)].append(user)
        for answers, own in alike.items():
            branch = talk.fork()
            for item, reply in zip(page, answers, strict=True):
                branch.answer(item, *reply)
            yield from carry_on(branch, own, done)

    if manner.everything:
        for user, own in replies.items():
            answers = {item: answer for item, (answer, _) in own.items()}
            ratings = {item: rating for item, (_, rating) in own.items() if rating is not None}
            yield Sitting(np.array([user]), Evidence(answers, ratings))
        return
    for talk, group in _openings(interviewer, known, users, manner, topics):
        yield from carry_on(talk, group, Sitting(users, talk.evidence))


def _on_tree(talk: Conversation) -> bool:
    policy = talk.interviewer.policy
    reached = policy.reached(talk.evidence) if isinstance(policy, TreePolicy) else []
    return not all(tree.is_leaf(node) for tree, node in reached)


def _replies(known: Ratings, user: int, graded_from: float) -> dict[int, Reply]:
    items, values = known.items[known.rows(user)], known.values[known.rows(user)]
    grades, places = np.unique(values, return_inverse=True)
    replies = [
        (Answer.LIKE if liked else Answer.DISLIKE, grade if grade >= graded_from else None)
        for grade, liked in zip(grades.tolist(), known.scale.likes(grades).tolist(), strict=True)
    ]
    return dict(zip(items.tolist(), map(replies.__getitem__, places.tolist()), strict=True))


def _openings(
    interviewer: Interviewer, known: Ratings, users: Ints, manner: Manner, topics: Topics
) -> Iterator[tuple[Conversation, list[int]]]:
    """Yield a conversation for each way of filling in the opening screen, with its users."""
    predictor, alike = interviewer.predictor, defaultdict(list)
    asked = [each for each in known.attributes if each.name in manner.attributes]
    for user in users.tolist():
        facts = (
            (each.name, each.values[each.codes[user]]) for each in asked if each.codes[user] >= 0
        )
        told = tuple(pair for pair in facts if pair[1] in predictor.attributes.get(pair[0], ()))
        alike[topics[user] if topics else (), told].append(user)
    for (chosen, told), group in alike.items():
        talk = Conversation(interviewer)
        for topic in chosen:
            talk.prefer(topic)
        for name, value in told:
            talk.tell(name, value)
        yield talk, group
