"""The sentences and labels that describe nodes, edits and problems."""

from collections.abc import Sequence

from recboot_gui.core.limits import LEAST_GROUP
from recboot_gui.core.settings import specs
from recboot_gui.inspection.branch_tastes import BranchTaste, Gap, clearest
from recboot_gui.inspection.layout import is_group, is_opening, nearest
from recboot_gui.inspection.lists import for_everyone
from recboot_gui.inspection.naming import OPENING, Terms, choice_name
from recboot_gui.inspection.problems import Kind, Problem
from recboot_gui.interview.model import Model
from recboot_gui.interview.node_stats import NodeStats
from recboot_gui.questions.opening import Opening
from recboot_gui.training.registry import method_of
from recboot_gui.trees.edits import Action, Edit, EditPlan
from recboot_gui.trees.growing import Rules
from recboot_gui.trees.tree import ROOT, Stop, Tree
from recboot_gui.ui import text
from recboot_gui.ui.tree import formatting
from recboot_gui.ui.tree.scene import Scene
from recboot_gui.ui.workspace import Change

NOBODY_HELD_OUT = f"Fewer than {LEAST_GROUP} held-out users reach this node."
SLOT = "From their own topics"
ORDERS = (
    ("Top", "What a typical person here is expected to like most."),
    ("Distinctive", "What a typical person here is expected to like more than everyone does."),
)
MARKS = {
    "edit": "Chosen by hand",
    "prune": "Pruned by hand",
    "grow": "Grown by hand",
    "pin": "Pinned for retraining",
    "ban": "A ban applies to this tree",
    "warning": "Harm beyond chance",
    "compare": "Differs from the other model",
}

_NAMED = 3
_COMMON = 0.15  # A mark on the opening screen describes a group if this share made it.


def titles(items: Sequence[int], terms: Terms) -> str:
    """Return "Alien (1979), Heat (1995)"; of many, the first few and how many more."""
    named = items if len(items) <= _NAMED + 2 else items[:_NAMED]
    more = f" and {text.count(len(items) - len(named))} more" * (len(named) < len(items))
    return ", ".join(map(terms.catalogue.label, named)) + more


def asked(tree: Tree, terms: Terms, node: int) -> str:
    """Return what a node asks, on one line."""
    return OPENING if is_opening(tree, node) else ", ".join(map(terms.name, tree.items_at(node)))


def offer(opening: Opening) -> str:
    """Say what a visitor can do on the opening screen."""
    topics = sum(isinstance(each, str) for each in opening.choices)
    names = dict.fromkeys(each[0] for each in opening.choices if isinstance(each, tuple))
    parts = [f"choose among {text.count(topics, 'topic')}"] * bool(topics)
    parts += [f"tell their {', '.join(names)}"] * bool(names)
    return f"Visitors {', '.join(parts)}, or skip."


def residents(tree: Tree, terms: Terms, node: int) -> str:
    """Say who reaches a node: a group by its marks, and anyone else by their path."""
    group = tree.opening if is_group(tree, node) else None
    marks = _marks_of_group(group, tree.branch_into(node)) if group else ""
    return marks or terms.who(tree.route(node))


def _marks_of_group(opening: Opening, branch: int) -> str:
    """Return a line for what a group chose most often, and one for what it turned down."""
    lines = []
    for verb, shares in zip(("Chose", "Turned down"), opening.shares[branch].T, strict=True):
        common = [k for k in (-shares).argsort()[:_NAMED] if shares[k] >= _COMMON]
        named = (f"{choice_name(opening.choices[k])} {text.percent(shares[k])}" for k in common)
        lines += [f"{verb} {', '.join(named)}"] * bool(common)
    return "\n".join(lines)


def node_title(tree: Tree, terms: Terms, node: int) -> str:
    if is_opening(tree, node):
        return OPENING
    if items := tree.items_at(node):
        paged = len(items) + tree.slots[node] > 1
        return f"Page {tree.pages_above[node] + 1}" if paged else titles(items, terms)
    return {
        Stop.DEPTH: f"Leaf: last {terms.unit}",
        Stop.GAIN: "Leaf: too little to gain",
        Stop.FEW_RATINGS: f"Leaf: too few {terms.row}s",
        Stop.FEW_USERS: "Leaf: too few users",
        Stop.PRUNED: "Leaf: pruned by hand",
        Stop.GROWING: "Growing…",
    }[Stop(tree.stop[node])]


def after_leaf_note(terms: Terms) -> str:
    """Say where questions come from after a leaf, or return "" if the interview ends there."""
    return f"Later {terms.unit}s come from the person's own answers." * terms.endless


def scores(tree: Tree, stats: NodeStats | None, terms: Terms, node: int) -> list[str]:
    """Return a line about a node's training users, and one about its held-out users if any."""

    def size(users: int, rows: int) -> str:
        return formatting.users(users) + f", {text.count(rows, terms.row)}" * bool(users)

    lines = [f"Training: {size(tree.users[node], tree.ratings[node])}"]
    if stats and tree.users[node]:
        lines[0] += f", {terms.score} {formatting.score(stats.train_score[node])}"
    if stats and stats.heldout_users[node]:
        held = size(stats.heldout_users[node], stats.heldout_ratings[node])
        lines += [f"Held out: {held}, {terms.score} {formatting.score(stats.heldout_score[node])}"]
    return lines


def node_tip(scene: Scene, node: int) -> str:
    tree, terms = scene.tree, scene.terms
    lines = list(map(terms.catalogue.label, tree.items_at(node))) or [node_title(tree, terms, node)]
    lines += [
        *[f"{text.count(tree.slots[node], 'slot')}: {SLOT.lower()}"] * bool(tree.slots[node]),
        terms.step_into(tree, node),
        *scores(tree, scene.stats, terms, node),
    ]
    lines += [MARKS[name] for name in scene.marks.get(node, ())]
    if scene.diff and (gone := scene.diff.removed(node)):
        lines.append(f"In the other model: {titles(gone, terms)}")
    return "\n".join(lines)


def level(value: float, gap: Gap, terms: Terms) -> str:
    """Format one end of a gap. Means over all titles lie close together, so get a decimal more."""
    return text.number(value, 1 + (gap.item is None)) if terms.graded else text.percent(value)


def gap_sentence(tree: Tree, terms: Terms, node: int, gap: Gap) -> str:
    """Say how a branch's users rate or pick a title, against those of the other branches."""
    who = f"Users in “{terms.step_into(tree, node)}”"
    what = f"all {terms.nouns.many}" if gap.item is None else terms.catalogue.label(gap.item)
    own, others = level(gap.own, gap, terms), level(gap.others, gap, terms)
    if terms.graded:
        way = "higher" if gap.own > gap.others else "lower"
        return f"{who} rate {what} {way} than the others do: {own} against {others}."
    way = "more" if gap.own > gap.others else "less"
    return f"{who} pick {what} {way} often than the others do: {own} against {others}."


def split_headline(tree: Tree, terms: Terms, tastes: list[BranchTaste]) -> str:
    if not tastes:
        return "There is no taste to compare here."
    found = clearest(tastes)
    sentences = [gap_sentence(tree, terms, *found)] if found else []
    if not any(taste.titles for taste in tastes):
        sentences.append(f"No single {terms.nouns.one} stands out.")
    return " ".join(sentences)


def reason(model: Model, index: int, node: int, terms: Terms) -> str:
    """Say why a node asks what it does, or which rule made it a leaf."""
    tree, settings = model.trees[index], model.settings
    if is_opening(tree, node):
        assert tree.opening
        shared = titles(for_everyone(model, index), terms)
        return (
            f"{offer(tree.opening)} Those who mark alike form a group, with its own pages. "
            f"{text.percent(tree.opening.skip_share)} of the simulated users skip."
            + f" Every first page asks {shared}."
            * bool(shared)
        )
    if not tree.is_leaf(node):
        path, asks = tree.path(node), titles(tree.items_at(node), terms)
        if any((e.action, e.tree, e.path) == (Action.ASK, index, path) for e in model.edits):
            return f"Chosen by hand: {asks}."
        held = path in EditPlan(model.edits, index, tree.opening).forced
        how = method_of(settings).how_chosen(settings)
        return f"It asks {asks}. {how}." + " An edit now holds it in place." * held
    if is_group(tree, node) and not tree.users[node]:
        return f"Too few training users are in this group. {after_leaf_note(terms)}".strip()
    rules = Rules.of(settings, int(tree.ratings[ROOT]))
    why = {
        Stop.DEPTH: f"The tree stops after {text.count(rules.depth, terms.unit)}.",
        Stop.GAIN: f"No {terms.unit} tells enough about these users to ask it of them all.",
        Stop.FEW_RATINGS: f"A split needs at least {text.count(rules.min_ratings, terms.row)}.",
        Stop.FEW_USERS: f"A split needs at least {text.count(rules.min_users, 'user')}.",
        Stop.PRUNED: "It was pruned by hand.",
    }[Stop(tree.stop[node])]
    return f"{why} {after_leaf_note(terms)}".strip()


def edit_title(edit: Edit, terms: Terms) -> str:
    verb = {Action.HIDE: "Never recommend"}.get(edit.action, edit.action.capitalize())
    return f"{verb} {titles(edit.items, terms) or f'at depth {len(edit.route)}'}"


def change_title(change: Change, terms: Terms) -> str:
    """Name an edit, its undoing, or a change of settings."""
    before, after, edit = change.before, change.after, change.edit
    if not edit:
        return _regrowth(before, after)
    if edit not in after.edits:
        return f"Taken back: {edit_title(edit, terms)}"
    if edit.action is Action.ASK:
        old = before.trees[edit.tree]
        node = nearest(old, edit.path)
        if is_opening(old, node):
            return f"{edit_title(edit, terms)} on every first page"
        was = old.items_at(node)
        new = [item for item in edit.items if item not in was]
        if new and (gone := [item for item in was if item not in edit.items]):
            return f"Ask {titles(new, terms)} in place of {titles(gone, terms)}"
    return edit_title(edit, terms)


def _regrowth(before: Model, after: Model) -> str:
    """Return "Depth 3 → 4", and how many edits were dropped by that."""
    old, new = vars(before.settings), vars(after.settings)
    changed = [
        (s.label, old[n], new[n]) for n, s in specs(after.settings).items() if old[n] != new[n]
    ]
    words = ", ".join(f"{label} {was} → {now}" for label, was, now in changed)
    lost = len(before.edits) - len(after.edits)
    return (
        f"{words}, without {text.count(lost, 'edit')} made for other pages" if lost > 0 else words
    )


def kind_name(kind: Kind, terms: Terms) -> str:
    return {
        Kind.HURTS: "Split hurts",
        Kind.OVERFIT: "Overfit",
        Kind.MAY_HURT: "Split may hurt",
        Kind.UNSEEN_RUN: f"“{terms.answer(2)}” run",
        Kind.TINY: "Tiny branch",
    }[kind]


def finding(problem: Problem, tree: Tree, terms: Terms) -> str:
    """Give the evidence for a problem in a sentence."""
    node, evidence, name = problem.node, problem.evidence, terms.score
    if evidence is None:
        if problem.kind is Kind.TINY:
            asked = text.count(tree.users[tree.parent[node]], "user")
            return f"Only {problem.count} of {asked} take this branch."
        share, steps = tree.users[node] / tree.users[ROOT], text.count(problem.count, terms.unit)
        return f"{text.percent(share)} of users end with {steps} in a row that mean little to them."
    users, moved = text.count(evidence.users, "held-out user"), formatting.with_interval(evidence)
    if problem.kind is Kind.OVERFIT:
        return f"The {name} of its {users}, less the training {name}: {moved}."
    what = "the opening screen" if is_opening(tree, node) else f"its {terms.unit}"
    return f"What {what} does to the {name} of {users}: {moved}."


def place(problem: Problem, tree: Tree, terms: Terms) -> str:
    """Say where a problem is: a harmful split by its titles, and any other node by its path."""
    if problem.kind in (Kind.HURTS, Kind.MAY_HURT):
        return titles(tree.items_at(problem.node), terms) or OPENING
    if problem.kind is Kind.UNSEEN_RUN and terms.paged:
        return terms.who(tree.route(problem.node))
    return terms.step_into(tree, problem.node)
