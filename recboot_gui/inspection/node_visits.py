"""Real visitors at the nodes of a model's first tree, also from earlier versions of the model."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from recboot_gui.core.arrays import Ints
from recboot_gui.data.visits.records import Screen
from recboot_gui.data.visits.visit import Position, Visit
from recboot_gui.interview.model import Model
from recboot_gui.questions.opening import Opening
from recboot_gui.questions.question_set import QuestionSet
from recboot_gui.trees.tree import ROOT, Tree

_OPENING_SCREENS = (Screen.TOPICS, Screen.ATTRIBUTE)


class Place(NamedTuple):
    version: str
    path: str | None  # None for the opening screens, which only some trees have a node for.


@dataclass
class PlaceVisits:
    # Those who were asked something here, by the first page that they saw.
    pages: Counter[tuple[str, ...]] = field(default_factory=Counter)
    reached: int = 0  # These, and those who got their list here.
    gave_up: int = 0


@dataclass(frozen=True, eq=False)
class NodeVisits:
    reached: Ints
    gave_up: Ints


def visits_by_place(visits: Iterable[Visit]) -> dict[Place, PlaceVisits]:
    places: dict[Place, PlaceVisits] = defaultdict(PlaceVisits)
    for visit in visits:
        pages: dict[Place, tuple[str, ...]] = {}
        for step in visit.steps:
            place = _place(step.position)
            pages[place] = pages.get(place) or step.position.page
        for place, page in pages.items():
            places[place].reached += 1
            if page:
                places[place].pages[page] += 1
        # Whoever leaves at the blind test was not lost by a node's question.
        if (last := visit.gave_up_at) and last.screen is not Screen.BLIND_TEST:
            places[_place(last)].gave_up += 1
    return dict(places)


def visits_by_node(places: Mapping[Place, PlaceVisits], model: Model, version: str) -> NodeVisits:
    """Count visitors on the first tree of `model`, which has this `version`."""
    tree = model.trees[0]
    by_version: dict[str, dict[str | None, PlaceVisits]] = defaultdict(dict)
    for place, seen in places.items():
        by_version[place.version][place.path] = seen
    reached, gave_up = np.zeros((2, len(tree)), np.int64)
    for own, by_path in by_version.items():
        nodes = {path: node for path in by_path if (node := _node(tree, path)) is not None}
        paths = nodes.keys() if own == version else _unchanged(by_path, nodes, model)
        for path in paths:
            reached[nodes[path]] += by_path[path].reached
            gave_up[nodes[path]] += by_path[path].gave_up
    return NodeVisits(reached, gave_up)


def _place(position: Position) -> Place:
    return Place(position.version, None if position.screen in _OPENING_SCREENS else position.path)


def _node(tree: Tree, path: str | None) -> int | None:
    opens = isinstance(tree.questions[ROOT], Opening)
    if path is None:
        return ROOT if opens else None
    return None if opens and not path else tree.find(path)


def _unchanged(
    by_path: Mapping[str | None, PlaceVisits],
    nodes: Mapping[str | None, int],
    model: Model,
) -> set[str | None]:
    """Return the paths at which another version of the model asked what this one asks."""
    tree = model.trees[0]
    same: set[str | None] = {
        path
        for path, node in nodes.items()
        if (question := tree.questions[node]) and _was_asked(question, by_path[path], model)
    }
    # Steps do not say which topics were offered. A page in common shows it is the same interview.
    if same and None in nodes:
        same.add(None)
    # The rest have no titles to compare, so they are unchanged if their parent is.
    unchanged, parents = {nodes[path] for path in same}, {path[:-1] for path in by_path if path}
    for path, node in nodes.items():
        seen = by_path[path]
        # A leaf may have been pruned since, unless visitors got their list there and none went on.
        was_leaf = not tree.questions[node] and path not in parents and seen.gave_up < seen.reached
        if tree.parent[node] in unchanged and (was_leaf or not seen.pages):
            same.add(path)
    return same


def _was_asked(question: QuestionSet, seen: PlaceVisits, model: Model) -> bool:
    """Most pages must fit. Slots differ by person, and a title that was answered is not asked."""
    items = {model.catalogue.ids[item] for item in question.items}
    size = (len(items) + question.slots) * len(model.trees)  # An ensemble's trees share a page.
    fitting = sum(n for page, n in seen.pages.items() if items <= {*page} and len(page) <= size)
    return 2 * fitting > seen.pages.total()
