"""What an update changed, in sentences: the users and items, the pages, and the edits."""

from collections.abc import Iterable, Sequence

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.item_order import places_in
from recboot_gui.data.reading.report import ReadReport, counted, listed
from recboot_gui.interview.model import Model
from recboot_gui.project.project import Project
from recboot_gui.trees.edits import Action, Edit, renumbered, under
from recboot_gui.trees.tree import items_on

_LISTS = {Action.BAN: "never-ask", Action.HIDE: "never-recommend"}
_UNFIT = "a ban or a setting rules it out"
_EDITS = {
    Action.ASK: "Asking {titles}",
    Action.PIN: "The pin of {titles}",
    Action.PRUNE: "The pruning at step {step}",
    Action.GROW: "The leaf grown at step {step}",
}


def changes(before: Project, after: Project, report: ReadReport) -> list[str]:
    """`after` has the newer ratings, and a model of them as its current one."""
    old, new = before.ratings, after.ratings
    verb = "Added {} to the ratings." if report.earlier else "Replaced the ratings by {}."
    lines = [
        verb.format(report.ratings_file),
        _comings_and_goings("Users", old.user_ids, new.user_ids),
        _comings_and_goings(
            "Items", old.catalogue.ids[: old.n_items], new.catalogue.ids[: new.n_items]
        ),
        f"{'Ratings' if new.graded else 'Likes'}: {old.n_ratings:,} before, {new.n_ratings:,} now.",
    ]
    untitled = new.catalogue.titles[: new.n_items].count("")
    if untitled and any(old.catalogue.titles):
        lines.append(f"{counted(untitled, 'item')} without a title will be shown by id.")
    if before.comparison:
        lines.append("The saved comparison is dropped, since it scored the earlier ratings.")
    if before.model and after.model and before.current is not None:
        lines += _pages(before.model, after.model) + _edits(before.model, after.model)
        name = after.short_name(before.current)
        lines.append(f"Every user keeps their side of the split. {name} stays in the project.")
    return lines


def _comings_and_goings(what: str, old: Sequence[str], new: Sequence[str]) -> str:
    stayed = len(set(old).intersection(new))
    return (
        f"{what}: {len(old):,} before, {len(new):,} now "
        f"({len(new) - stayed:,} new, {len(old) - stayed:,} gone)."
    )


def _pages(old: Model, new: Model) -> list[str]:
    """Pages are matched by their titles, since a group may have moved within the tree."""
    before, after = _asked(old), _asked(new)
    known = set(map(frozenset, before))
    differing = sum(frozenset(page) not in known for page in after)
    noun = "Pages" if new.settings.page_size > 1 else "Questions"
    lines = [f"{noun}: {differing:,} of {len(after):,} differ from the old model's."]
    for words, model, own, others in (
        ("Newly asked", new, after, before),
        ("No longer asked", old, before, after),
    ):
        asked = {each for page in others for each in page}
        ids = dict.fromkeys(each for page in own for each in page if each not in asked)
        if ids:
            titles = _titles(model.catalogue, map(model.catalogue.index, ids), 3)
            lines.append(f"{words}: {counted(len(ids), 'title')} ({titles}).")
    return lines


def _asked(model: Model) -> list[list[str]]:
    questions = (question for tree in model.trees for _, question in tree.asked)
    return [[model.catalogue.ids[item] for item in each.items] for each in questions if each.items]


def _edits(old: Model, new: Model) -> list[str]:
    places, n_rated, lines = places_in(old.catalogue, new.catalogue), len(new.catalogue), []
    unrated = (places < 0) | (places >= n_rated)
    kept = 0
    for edit in old.edits:
        moved = renumbered(edit, places, n_rated)
        holds = bool(moved and under([moved], new.trees[0].opening)[0] in new.edits)
        kept += holds
        gone = [
            i for i in (*edit.items, *items_on(edit.route)) if unrated[i] and i < len(old.catalogue)
        ]
        if gone and not edit.action.has_node:
            stays = "still" if (places[gone] >= 0).all() else "no longer"
            lines.append(
                f"On the {_LISTS[edit.action]} list, but no longer in the ratings: "
                f"{_titles(old.catalogue, gone)}. Should it come back, it is {stays} listed."
            )
        elif not holds:
            titles = _titles(old.catalogue, gone)
            why = f"the ratings no longer have {titles}" if gone else _UNFIT
            lines.append(f"{_named(edit, old.catalogue)} no longer applies: {why}.")
    return [f"Edits: {kept:,} of {len(old.edits):,} kept.", *lines] if old.edits else []


def _named(edit: Edit, catalogue: Catalogue) -> str:
    words = _EDITS.get(edit.action, "Listing {titles}")
    return words.format(titles=_titles(catalogue, edit.items), step=len(edit.route) + 1)


def _titles(catalogue: Catalogue, items: Iterable[int], most: int = 8) -> str:
    return listed(list(map(catalogue.label, items)), most)
