"""A model in a .recboot file. Its catalogue is stored apart, once for all models."""

from dataclasses import asdict, replace
from typing import Any

from recboot_gui.core import limits
from recboot_gui.core.stored import (
    Archive,
    Array,
    Flag,
    Maybe,
    Members,
    Number,
    Options,
    Record,
    Text,
    require,
    typed,
    within,
)
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.relations import is_original, originals
from recboot_gui.data.series import series_by_title
from recboot_gui.data.split import Split
from recboot_gui.interview.model import Model
from recboot_gui.methods.method import LoadContext
from recboot_gui.storage.migrations import OLD_LOG_SCORES
from recboot_gui.storage.opening_root import with_opening_root
from recboot_gui.storage.trees import read_tree, write_tree
from recboot_gui.training.registry import METHODS, method_of
from recboot_gui.trees.edits import Action, Edit, UnseenResult
from recboot_gui.trees.settings import Settings
from recboot_gui.trees.tree import Tree

SPLIT = Options(Split)
_SEEN = Maybe(SPLIT)
_RESULT = Record(
    UnseenResult,
    users=Number(low=limits.LEAST_GROUP, kind=int),
    before=Number(low=0),
    after=Number(low=0),
    low=Number(),
    high=Number(),
    rough=Flag(),
)
_PLAIN: dict[str, Any] = {  # The model's fields that need nothing else to be read.
    "split": SPLIT,
    "training_seconds": Number(low=0),
    "series": Maybe(Array("int32", "items", low=-1, indexes="items")),
    "originals": Maybe(Array("int32", "ids", low=0, indexes="ids")),
    "name": Maybe(Text(), ""),
}


def write_model(model: Model, name: str, members: Members) -> dict[str, Any]:
    method = method_of(model.settings)
    return {
        "settings": {"preset": model.settings.preset, **asdict(model.settings)},
        **{k: own.write(getattr(model, k), f"{name}/{k}", members) for k, own in _PLAIN.items()},
        "fingerprint": model.fingerprint,
        "edits": [_write_edit(edit, model.fingerprint) for edit in model.edits],
        "trees": [
            write_tree(tree, stats, f"{name}/trees/{index}", members)
            for index, (tree, stats) in enumerate(zip(model.trees, model.stats, strict=True))
        ],
        method.stored_as: method.write(model.predictor, name, members),
    }


def read_settings(stored: Any, name: str, archive: Archive) -> Settings:
    """Needs the manifest alone, so a model past a limit is refused before any array is read."""
    trees = typed(typed(stored, dict, name).get("trees"), list, f"{name}/trees")
    within(len(trees), limits.MAX_TREES, "trees")
    values = typed(stored.get("settings"), dict, f"{name}/settings")
    if type(depth := values.get("depth")) is int:
        within(depth, limits.MAX_DEPTH, "questions on a path")
    preset = typed(values.get("preset"), str, f"{name}/settings/preset")
    require(preset in METHODS, f"{name} has a preset that this release does not know")
    method = METHODS[preset]
    settings: Settings = Options(method.settings).read(values, f"{name}/settings", archive, {})
    require(len(trees) == settings.trees, f"{name} does not have the trees that its settings name")
    require(method.stored_as in stored, f"{name} lacks the predictor of the {preset} preset")
    return settings


def read_model(stored: Any, name: str, archive: Archive, catalogue: Catalogue) -> Model:
    settings = read_settings(stored, name, archive)
    sizes = {"items": len(catalogue), "ids": len(catalogue.ids)}
    trees, stats = zip(
        *(
            read_tree(own, f"{name}/trees/{index}", archive, len(catalogue), settings.page_size)
            for index, own in enumerate(stored["trees"])
        ),
        strict=True,
    )
    plain = {k: own.read(stored.get(k), f"{name}/{k}", archive, sizes) for k, own in _PLAIN.items()}
    if plain["series"] is None:  # Format 1 holds none.
        plain["series"] = series_by_title(catalogue)
    if plain["originals"] is None:
        plain["originals"] = originals(catalogue)
    require(
        is_original(plain["originals"])[plain["originals"]].all(), f"{name}/originals is broken"
    )
    has_opening = any(tree.opening for tree in trees)
    require(settings.has_opening or not has_opening, f"{name} has an opening that its preset lacks")
    context = LoadContext(stored, name, archive, sizes, settings, catalogue, trees)
    edits = typed(stored.get("edits"), list, f"{name}/edits")
    model = Model(
        settings=settings,
        catalogue=catalogue,
        trees=trees,
        predictor=method_of(settings).read(context),
        stats=stats,
        edits=tuple(_read_edit(edit, f"an edit of {name}", context) for edit in edits),
        **plain,
    )
    model = _with_results(model, edits, f"the result of an edit of {name}", archive)
    if stored.get(OLD_LOG_SCORES) and not model.predictor.has_ratings:
        model = replace(model, stats=tuple(each.only(each.heldout_users < 0) for each in stats))
    # Files from before the opening was a node have no originals. In others, the root was pruned.
    return model if stored.get("originals") else with_opening_root(model)


def _with_results(model: Model, stored: list[Any], name: str, archive: Archive) -> Model:
    """Only results that describe the model are written, so each takes the model's fingerprint."""
    edits = list(model.edits)
    for place, own in enumerate(stored):
        if own.get("result") is not None:
            result = _RESULT.read(own["result"], name, archive, {}, fingerprint=model.fingerprint)
            edits[place] = replace(edits[place], result=result)
    return replace(model, edits=tuple(edits))


def _write_edit(edit: Edit, fingerprint: str) -> dict[str, Any]:
    result = edit.result_for(fingerprint)
    return {
        "action": edit.action.value,
        "tree": int(edit.tree),
        "path": edit.path,
        "items": list(map(int, edit.items)),
        "seen": _SEEN.write(edit.seen, "seen", {}),
        **({"result": _RESULT.write(result, "result", {})} if result else {}),
    }


def _read_edit(stored: Any, name: str, context: LoadContext[Settings]) -> Edit:
    """An edit holds the questions above it in place, so the tree has its route."""
    stored = typed(stored, dict, name)
    word, path = (typed(stored.get(key), str, f"the {key} in {name}") for key in ("action", "path"))
    index = typed(stored.get("tree"), int, f"the tree in {name}")
    items = typed(stored.get("items"), list, f"the items in {name}")
    require(word in list(Action), f"{name} has an unknown action")
    require(0 <= index < len(context.trees), f"{name} names a tree that is not there")
    action, catalogue = Action(word), context.catalogue
    tree: Tree = context.trees[index]
    node = tree.find(path)
    require(node is not None and len(path) <= limits.MAX_DEPTH, f"{name} has a broken route")
    count = len(catalogue) if action.has_node else len(catalogue.ids)
    known = all(type(each) is int and 0 <= each < count for each in items)
    needs_items = action not in (Action.PRUNE, Action.GROW)
    require(known and bool(items) == needs_items, f"{name} names an item that is not there")
    if action.has_node:
        asked = tree.asks_everyone(node or 0, items) and len(set(items)) == len(items)
        require(asked, f"{name} does not match its node")
    seen = _SEEN.read(stored.get("seen"), f"the split in {name}", context.archive, {})
    return Edit(action, index, tree.route(node or 0), tuple(items), seen)
