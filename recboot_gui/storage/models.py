"""A model in a .recboot file. Its catalogue is stored apart, once for all models."""

from typing import Any

from recboot_gui.core import limits
from recboot_gui.core.stored import Members, require, typed, within
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.ratings import Answer
from recboot_gui.interview.model import Model
from recboot_gui.methods.latent.answer_model import AnswerModel
from recboot_gui.methods.paper.blend import Blend
from recboot_gui.storage import schema
from recboot_gui.storage.container import Archive
from recboot_gui.trees.edits import Action, Edit
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import NO_QUESTION


def write_model(model: Model, name: str, members: Members) -> dict[str, Any]:
    predictor, trees = model.predictor, []
    for index, (tree, stats) in enumerate(zip(model.trees, model.stats, strict=True)):
        place = f"{name}/trees/{index}"
        stored = schema.TREE.write(tree, place, members)
        stored["stats"] = schema.STATS.write(stats, f"{place}/stats", members)
        if isinstance(predictor, Blend):
            table = schema.shifts(len(model.catalogue))
            stored["shifts"] = table.write(predictor.shifts[index], f"{place}/shifts", members)
        trees.append(stored)
    if isinstance(predictor, Blend):
        own = {"blend": schema.BLEND.write(predictor, f"{name}/blend", members)}
    else:
        own = {"answers": schema.ANSWER_MODEL.write(predictor, f"{name}/answers", members)}
    return {
        "settings": schema.SETTINGS.write(model.settings, name, members),
        "split": schema.SPLIT.write(model.split, name, members),
        "training_seconds": model.training_seconds,
        "edits": [_write_edit(edit) for edit in model.edits],
        "trees": trees,
        **own,
    }


def read_settings(stored: Any, name: str, archive: Archive) -> Settings:
    """Needs the manifest alone, so a model past a limit is refused before any array is read."""
    trees = typed(typed(stored, dict, name).get("trees"), list, f"{name}/trees")
    within(len(trees), limits.MAX_TREES, "trees")
    if type(depth := typed(stored.get("settings"), dict, f"{name}/settings").get("depth")) is int:
        within(depth, limits.MAX_DEPTH, "questions on a path")
    settings = schema.SETTINGS.read(stored["settings"], f"{name}/settings", archive, {})
    require(len(trees) == settings.trees, f"{name} does not have the trees that its settings name")
    predictor = "blend" if settings.preset == "paper" else "answers"
    require(predictor in stored, f"{name} lacks the predictor of the {settings.preset} preset")
    return settings


def read_model(stored: Any, name: str, archive: Archive, catalogue: Catalogue) -> Model:
    settings, n_items = read_settings(stored, name, archive), len(catalogue)
    trees, stats, shifts = [], [], []
    for index, own in enumerate(stored["trees"]):
        place, sizes = f"{name}/trees/{index}", {"items": n_items}
        trees.append(schema.TREE.read(own, place, archive, sizes))
        stats.append(schema.STATS.read(own.get("stats"), f"{place}/stats", archive, sizes))
        if settings.preset == "paper":
            table = schema.shifts(n_items)
            shifts.append(table.read(own.get("shifts"), f"{place}/shifts", archive, sizes))

    predictor: Blend | AnswerModel
    sizes = {"items": n_items, "tastes": settings.factors + 1}
    if settings.preset == "paper":
        given = {"settings": settings, "trees": tuple(trees), "shifts": tuple(shifts)}
        predictor = schema.BLEND.read(stored["blend"], f"{name}/blend", archive, sizes, **given)
    else:
        predictor = schema.ANSWER_MODEL.read(stored["answers"], f"{name}/answers", archive, sizes)
    edits = typed(stored.get("edits"), list, f"{name}/edits")
    return Model(
        settings=settings,
        split=schema.SPLIT.read(stored.get("split"), f"{name}/split", archive, sizes),
        catalogue=catalogue,
        trees=tuple(trees),
        predictor=predictor,
        stats=tuple(stats),
        edits=tuple(_read_edit(edit, f"an edit of {name}", len(trees), n_items) for edit in edits),
        training_seconds=schema.SECONDS.read(
            stored.get("training_seconds"), f"{name}/training_seconds", archive, sizes
        ),
    )


def _write_edit(edit: Edit) -> dict[str, Any]:
    return {
        "action": edit.action.value,
        "tree": int(edit.tree),
        "asked": [int(item) for item, _ in edit.route],
        "path": edit.path,
        "item": int(edit.item),
    }


def _read_edit(stored: Any, name: str, n_trees: int, n_items: int) -> Edit:
    stored = typed(stored, dict, name)
    action, path = (
        typed(stored.get(key), str, f"the {key} in {name}") for key in ("action", "path")
    )
    tree, item = (typed(stored.get(key), int, f"the {key} in {name}") for key in ("tree", "item"))
    asked = typed(stored.get("asked"), list, f"the route in {name}")
    answers = {answer.letter: answer for answer in Answer}
    require(action in list(Action), f"{name} has an unknown action")
    require(0 <= tree < n_trees, f"{name} names a tree that is not there")
    require(len(path) == len(asked) and set(path) <= set(answers), f"{name} has a broken route")

    takes_item = action not in (Action.PRUNE, Action.GROW) or item != NO_QUESTION
    items = [*asked, item] if takes_item else asked
    known = all(type(each) is int and 0 <= each < n_items for each in items)
    require(known, f"{name} names an item that is not there")
    require(len(set(items)) == len(items), f"{name} asks an item twice on one path")
    within(len(asked) + 1, limits.MAX_DEPTH, "questions on a path")
    route = tuple(zip(asked, (answers[letter] for letter in path), strict=True))
    return Edit(Action(action), tree, route, item)
