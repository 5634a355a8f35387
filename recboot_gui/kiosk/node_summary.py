"""What a room said at one node of the tree, beside what the training users said there."""

from dataclasses import dataclass

import numpy as np

from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.kiosk.room import Room, Subject, Visitor
from recboot_gui.questions.nouns import nouns_for
from recboot_gui.questions.opening import as_opening
from recboot_gui.questions.vocabulary import Vocabulary

MOST_SUBJECTS = 5  # No more can be read from the back of a room.


@dataclass(frozen=True)
class Shares:
    """Who liked a title, chose a topic or took a branch. None where too few answered."""

    name: str
    room: float | None
    training: float | None
    followed: str = ""  # What the followed visitor said.


@dataclass(frozen=True)
class NodeSummary:
    heading: str
    trail: str  # The branch that leads here; empty at the root.
    answered: int  # Visitors who have gone past the node.
    subjects: tuple[Shares, ...] = ()
    branches: tuple[Shares, ...] = ()


def summarise(room: Room, node: int, followed: Visitor | None = None) -> NodeSummary:
    """The room's shares wait for LEAST_GROUP visitors, so that none shows one person's answers."""
    tree, model, question = room.tree, room.model, room.tree.questions[node]
    if not question:
        return NodeSummary("This tree asks nothing", "", 0)
    catalogue = model.visible_catalogue
    words = Vocabulary(catalogue, nouns_for(catalogue.kind), model.predictor.has_ratings)
    children, opening = list(tree.children(node)), as_opening(question)
    visitors, users = room.reached[children], tree.users[children]
    if followed and node not in tree.lineage(followed.node)[:-1]:
        followed = None

    def shares(name: str, of_room: float, of_training: float, said: str = "") -> Shares:
        return Shares(name, _share(of_room, visitors.sum()), _share(of_training, users.sum()), said)

    def said_of(subject: Subject) -> str:
        if followed and subject in followed.liked:
            return "Chose" if opening else "Liked" if words.graded else "Picked"
        if followed and subject in followed.disliked:
            return "Avoids" if opening else "Disliked"
        return ""

    asked: tuple[Subject, ...] = opening.choices if opening else question.items
    subjects = [
        shares(
            each if isinstance(each, str) else words.name(each),
            room.likes[node, each],
            likers,
            said_of(each),
        )
        for each, likers in zip(asked, users @ question.shares[:, :, 0], strict=True)
        if not isinstance(each, tuple)  # A step holds no attributes.
    ]
    if len(subjects) > MOST_SUBJECTS:
        subjects.sort(key=lambda own: (not own.followed, -(own.room or 0), -(own.training or 0)))
    names = [branch.name for branch in question.named_branches(words)]
    verb = "liked" if words.graded else "picked"
    trail = ""
    for above, branch in tree.route(node)[-1:]:
        trail = above.named_branches(words)[branch].clause
    return NodeSummary(
        "What do you enjoy?" if opening else f"Who {verb} {'these' if len(asked) > 1 else 'it'}?",
        trail,
        int(visitors.sum()),
        tuple(subjects[:MOST_SUBJECTS]),
        tuple(map(shares, names, visitors, users)),
    )


def _share(count: float, among: int | np.integer) -> float | None:
    return float(count / among) if among >= LEAST_GROUP else None
