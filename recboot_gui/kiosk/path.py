"""The path that a visitor's answers take through each tree, for the "My path" screen."""

from dataclasses import dataclass
from itertools import pairwise

from recboot_gui.data.ratings import Answer
from recboot_gui.kiosk.visit import Visit
from recboot_gui.questions.evidence import Choice
from recboot_gui.questions.opening import as_opening
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True)
class PathStep:
    """One screen on the path, and how the training users who reached it divide there."""

    items: tuple[int, ...]  # With those in the visitor's slots. The opening screen has none.
    branch: int = 0  # The branch that the visitor took.
    users: tuple[int, ...] = ()  # By branch; none for a page that is not in the tree.
    typical: tuple[tuple[Answer, ...], ...] = ()  # By branch, the answers that set it apart.
    group: tuple[Choice, ...] = ()  # On the opening screen, the choices that name the branch taken.


def tree_paths(visit: Visit) -> list[list[PathStep]]:
    """Return a path per tree, from its root. It is empty until something has been said.

    With a single tree, the pages that were chosen past its leaf are appended.
    """
    if not (visit.evidence.answers or visit.evidence.choices):
        return [[]]
    found = [_steps_in(tree, visit) for tree in visit.model.visible_trees]
    if len(found) == 1:
        passed = {item for step in found[0] for item in step.items}
        found[0] += [PathStep(page) for page in visit.turned if not passed.issuperset(page)]
    return found


def _steps_in(tree: Tree, visit: Visit) -> list[PathStep]:
    nodes, steps = tree.lineage(tree.walk(visit.evidence)), []
    for node, taken in pairwise(nodes):
        question, children = tree.questions[node], tree.children(node)
        assert question
        branch, items, opening = children.index(taken), question.items, as_opening(question)
        if question.slots:
            screens = (page for page in visit.turned if not set(page).isdisjoint(question.items))
            items += tuple(item for page in screens for item in page if item not in question.items)
        users = tuple(int(tree.users[child]) for child in children)
        typical = tuple(map(question.typical, range(len(children))))
        group = tuple(opening.typical_choices(branch)) if opening else ()
        steps.append(PathStep(items, branch, users, typical, group))
    return steps
