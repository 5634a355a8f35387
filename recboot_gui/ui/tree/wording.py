"""Nodes, edits and findings in plain words."""

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.inspection.differences import Difference
from recboot_gui.inspection.measures import Measure
from recboot_gui.inspection.problems import Kind, Problem
from recboot_gui.interview.model import Model
from recboot_gui.questions.question_set import QuestionSet
from recboot_gui.training.registry import method_of
from recboot_gui.trees.edits import Action, Edit, Plan
from recboot_gui.trees.growing import Rules
from recboot_gui.trees.tree import ROOT, Route, Stop, Tree
from recboot_gui.ui import text
from recboot_gui.ui.tree.scene import Scene

EVERYONE = "Everyone"
NOBODY_HELD_OUT = "No held-out user reaches this node."
ORDERS = {
    "Top": "What the node's people are expected to like most.",
    "Distinctive": "What the node's people are expected to like more than everyone does.",
}
MARKS = {
    "edit": "Question chosen by hand",
    "prune": "Pruned by hand",
    "grow": "Grown by hand",
    "pin": "Pinned for retraining",
    "ban": "A ban applies to this tree",
    "warning": "Harm beyond chance",
}

_VERBS = ("liked", "disliked", "haven't seen")
_ENDS = {
    Stop.DEPTH: "Leaf: last question",
    Stop.GAIN: "Leaf: nothing to gain",
    Stop.FEW_RATINGS: "Leaf: too few ratings",
    Stop.FEW_USERS: "Leaf: too few users",
    Stop.PRUNED: "Leaf: pruned by hand",
    Stop.GROWING: "Growing…",
}


def node_title(tree: Tree, catalogue: Catalogue, node: int) -> str:
    if tree.is_leaf(node):
        return _ENDS[Stop(tree.stop[node])]
    return ", ".join(map(catalogue.label, tree.items_at(node)))


def step_into(tree: Tree, catalogue: Catalogue, node: int) -> str:
    """Return the answer that leads to a node: "Liked Fargo (1996)"."""
    if node == ROOT:
        return EVERYONE
    words = _step(*tree.route(node)[-1], catalogue)
    return words[0].upper() + words[1:]


def _step(question: QuestionSet, branch: int, catalogue: Catalogue) -> str:
    answers = zip(question.items, question.typical(branch), strict=True)
    return ", ".join(f"{_VERBS[answer]} {catalogue.label(item)}" for item, answer in answers)


def who(route: Route, catalogue: Catalogue) -> str:
    """Return "People who liked Fargo (1996) and haven't seen Heat (1995)"."""
    if not route:
        return EVERYONE
    *first, last = (_step(*step, catalogue) for step in route)
    return f"People who {', '.join(first)}{' and ' * bool(first)}{last}"


def node_tip(scene: Scene, node: int) -> str:
    tree, stats = scene.tree, scene.stats
    lines = [
        node_title(tree, scene.catalogue, node),
        step_into(tree, scene.catalogue, node),
        f"Training: {size(tree.users[node], tree.ratings[node])}",
    ]
    if stats:
        lines[-1] += f", RMSE {text.number(stats.train_score[node])}"
        held = size(stats.heldout_users[node], stats.heldout_ratings[node])
        held = f"Held out: {held}, RMSE {text.number(stats.heldout_score[node])}"
        lines.append(held if stats.heldout_users[node] else NOBODY_HELD_OUT)
    lines += [MARKS[name] for name in scene.marks.get(node, ())]
    return "\n".join(lines)


def size(users: int, ratings: int) -> str:
    return f"{text.count(users, 'user')}, {text.count(ratings, 'rating')}"


def figure(measure: Measure, value: float) -> str:
    if measure is Measure.SHARE:
        return text.percent(value, 1 if 0 < value < 0.01 else 0)
    return text.number(value, signed=measure in (Measure.CHANGE, Measure.GAP))


def gain(value: float) -> str:
    """Return about three significant digits: gains run from millionths to millions."""
    decimals = next((places for places in range(7) if abs(value) >= 10 ** (2 - places)), 6)
    return text.number(value, decimals if value else 0)


def reason(model: Model, index: int, node: int) -> str:
    """Say why a node asks what it does, or which rule made it a leaf."""
    tree, settings = model.trees[index], model.settings
    gained = gain(float(tree.gain[node]))
    if not tree.is_leaf(node):
        method = method_of(settings)
        here = Edit(Action.ASK, index, tree.route(node), tree.items_at(node))
        if here in model.edits:
            how = "Chosen by hand"
        elif tree.path(node) in Plan(model.edits, index).forced:
            how = "Held in place by an edit here or below"
        else:
            how = method.how_chosen(settings)
        return f"{how}: a gain of {gained} {method.gain_unit}."
    rules = Rules.of(settings, int(tree.ratings[ROOT]))
    return {
        Stop.DEPTH: f"The tree stops after {text.count(rules.depth, 'question')}.",
        Stop.GAIN: f"The best question gains {gained}, and must gain over {gain(rules.min_gain)}.",
        Stop.FEW_RATINGS: f"A split needs at least {text.count(rules.min_ratings, 'rating')}.",
        Stop.FEW_USERS: f"A split needs at least {text.count(rules.min_users, 'user')}.",
        Stop.PRUNED: "It was pruned by hand.",
    }[Stop(tree.stop[node])]


def _decimals(difference: Difference) -> int:
    """Return enough that no figure rounds to zero and the interval keeps a width."""
    sizes = difference.change, difference.low, difference.high, difference.high - difference.change
    least = min((abs(size) for size in sizes if abs(size) > 0), default=1)
    return next((places for places in (3, 4, 5) if least > 0.5 * 10**-places), 6)


def change(difference: Difference) -> str:
    """Return "−0.012 (95%: −0.020 to −0.004)", or the bare change when ratings are few."""
    values = difference.change, difference.low, difference.high
    decimals = _decimals(difference)
    moved, low, high = (text.number(value, decimals, signed=True) for value in values)
    return f"{moved} (95%: {low} to {high})" if difference.measurable else moved


def verdict(difference: Difference) -> str:
    if not difference.measurable:
        return "too few to tell"
    return "better" if difference.better else "worse" if difference.worse else "within chance"


def outcome(difference: Difference) -> str:
    if not difference.ratings:
        return "No held-out user is affected, so it cannot be judged."
    decimals = _decimals(difference)
    before, after = (text.number(each, decimals) for each in (difference.before, difference.after))
    return (
        f"RMSE of {text.count(difference.users, 'held-out user')} at their leaves: "
        f"{before} before, {after} after.\n"
        f"{verdict(difference).capitalize()}: {change(difference)}."
    )


def edit_title(edit: Edit, catalogue: Catalogue) -> str:
    if edit.action in (Action.PRUNE, Action.GROW):
        return f"{edit.action.capitalize()} at depth {len(edit.route)}"
    return f"{edit.action.capitalize()} {', '.join(map(catalogue.label, edit.items[:5]))}"


def finding(problem: Problem, tree: Tree, catalogue: Catalogue) -> str:
    node, evidence = problem.node, problem.evidence
    if evidence is None:
        if problem.kind is Kind.TINY:
            asked = text.count(tree.users[tree.parent[node]], "user")
            return f"Only {problem.count} of {asked} gave this answer."
        share = text.percent(tree.users[node] / tree.users[ROOT])
        return f"{share} of users end by answering “haven't seen” {problem.count} times in a row."
    users = text.count(evidence.users, "held-out user")
    if problem.kind is Kind.OVERFIT:
        return f"The RMSE of its {users} exceeds the training RMSE by {change(evidence)}."
    title = node_title(tree, catalogue, node)
    return f"Asking about {title} moves the RMSE of {users} by {change(evidence)}."


def place(problem: Problem, tree: Tree, catalogue: Catalogue) -> str:
    """Name a harmful split by its question, and any other node by the answer into it."""
    name = node_title if problem.kind in (Kind.HURTS, Kind.MAY_HURT) else step_into
    return name(tree, catalogue, problem.node)
