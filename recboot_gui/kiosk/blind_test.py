"""The blind test's shelf: the visitor's own list and a rival's, mixed so that neither is favoured.

The mixing is team-draft interleaving (Radlinski, Kurup and Joachims, CIKM 2008).
"""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import takewhile

from recboot_gui.data.ratings import Answer
from recboot_gui.data.visits.records import BlindTest
from recboot_gui.interview.conversation import Conversation
from recboot_gui.interview.interviewer import ListStyle
from recboot_gui.kiosk.prepared_model import LIST_LENGTH, PreparedModel
from recboot_gui.kiosk.step import Step, opening_evidence
from recboot_gui.questions.evidence import Evidence


@dataclass(frozen=True)
class Rival:
    name: str = "the list for everyone"
    prepared: PreparedModel | None = None  # Another model of the same ratings, if it is one.


def shelf_for(step: Step, topics: Sequence[str], rival: Rival, seed: str) -> BlindTest:
    """Return the test with nothing picked yet. The same `seed` gives the same shelf.

    `topics` are those that the visitor chose. The step's evidence lacks them if its method cannot
    use them.
    """
    catalogue = step.prepared.model.visible_catalogue
    own = [catalogue.ids[item] for item in step.top]
    other = _rivals_list(step, topics, rival.prepared) if rival.prepared else _everyones_list(step)
    # What this model keeps from visitors stays off the shelf.
    shown = [each for each in other if catalogue.find(each, with_new=True) is not None]
    shelf, ours, theirs = team_draft(own, shown, random.Random(seed))
    return BlindTest(rival.name, tuple(shelf), tuple(ours), tuple(theirs), ())


def team_draft(
    first: Sequence[str], second: Sequence[str], chance: random.Random
) -> tuple[list[str], list[str], list[str]]:
    """Return the shelf, and the titles on it that count for each list.

    In each round a coin decides which list goes first, and each adds its best title that is not yet
    there. Titles that both lists begin with count for neither, and rounds are whole, so picking at
    random favours no list.
    """
    alike = takewhile(lambda pair: pair[0] == pair[1], zip(first, second, strict=False))
    shelf, teams = [title for title, _ in alike][:LIST_LENGTH], (list[str](), list[str]())
    while len(shelf) + 2 <= LIST_LENGTH:
        drafted: dict[int, str] = {}
        for side in chance.sample((0, 1), 2):
            left = (
                each for each in (first, second)[side] if each not in (*shelf, *drafted.values())
            )
            if (title := next(left, None)) is None:
                return shelf, *teams
            drafted[side] = title
        for side, title in drafted.items():
            shelf.append(title)
            teams[side].append(title)
    return shelf, *teams


def _everyones_list(step: Step) -> list[str]:
    """It leaves out what the visitor knows, as their own list does, so that the test is fair."""
    model, answers = step.prepared.model, step.conversation.evidence.answers
    graded = model.predictor.has_ratings
    known = [item for item, said in answers.items() if said != Answer.UNKNOWN or not graded]
    plain = Step(step.prepared, Conversation(model.interviewer), step.style, [*known, *step.hidden])
    return [model.catalogue.ids[item] for item in plain.top]


def _rivals_list(step: Step, topics: Sequence[str], rival: PreparedModel) -> list[str]:
    said, ids, model = step.conversation.evidence, step.prepared.model.catalogue.ids, rival.model

    def theirs(items: Sequence[int], with_new: bool = False) -> dict[int, int]:
        found = {item: model.catalogue.find(ids[item], with_new) for item in items}
        return {item: own for item, own in found.items() if own is not None}

    chosen, avoided = ([t for t in each if t in rival.topics] for each in (topics, said.avoided))
    offered, places = model.predictor.attributes, theirs(list(said.answers))
    told = {name: own for name, own in said.attributes.items() if own in offered.get(name, ())}
    evidence: Evidence = replace(
        opening_evidence(rival, chosen, avoided, told),
        answers={places[item]: said.answers[item] for item in places},
        ratings={places[item]: said.ratings[item] for item in places if item in said.ratings},
    )
    style = ListStyle(rival.distinctiveness, rival.variety)
    hidden, only = (
        theirs(list(step.hidden), True).values(),
        () if model.predictor.topics else chosen,
    )
    other = Step(rival, Conversation(model.interviewer, evidence), style, list(hidden), only)
    return [model.catalogue.ids[item] for item in other.top]
