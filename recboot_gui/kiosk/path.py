"""The path that a visitor's answers take through each tree, for the "My path" screen."""

from dataclasses import dataclass
from itertools import pairwise

from recboot_gui.data.ratings import Answer
from recboot_gui.kiosk.visit import Visit
from recboot_gui.trees.tree import Tree


@dataclass(frozen=True)
class PathStep:
    """One page on the path, and how the training users who reached it divide among its branches."""

    items: tuple[int, ...]
    branch: int = 0  # The branch that the visitor took.
    users: tuple[int, ...] = ()  # By branch; none for a page that is not in the tree.
    typical: tuple[tuple[Answer, ...], ...] = ()  # By branch, the answers that set it apart.


def tree_paths(visit: Visit) -> list[list[PathStep]]:
    """Return a path per tree.

    With a single tree, the pages that were chosen outside it are appended. A visitor who gave a
    topic or an attribute is in no tree, and gets one path of such pages.
    """
    trees = () if visit.evidence.has_opening else visit.model.trees
    found = [_steps_in(tree, visit) for tree in trees] or [[]]
    if len(found) == 1:
        passed = {item for step in found[0] for item in step.items}
        found[0] += [PathStep(page) for page in visit.turned if not passed.issuperset(page)]
    return found


def _steps_in(tree: Tree, visit: Visit) -> list[PathStep]:
    nodes, steps = tree.lineage(tree.walk(visit.evidence)), []
    for node, taken in pairwise(nodes):
        question, children = tree.questions[node], list(tree.children(node))
        assert question
        users = tuple(int(tree.users[child]) for child in children)
        typical = tuple(map(question.typical, range(len(children))))
        steps.append(PathStep(question.items, children.index(taken), users, typical))
    return steps
