"""The model and catalogue inside an exported page. browser/offline/types.d.ts describes them."""

import base64
from typing import Any

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.relations import is_original
from recboot_gui.data.topics import decade_of
from recboot_gui.interview import cold_items, listing, ranking, reasons
from recboot_gui.kiosk.prepared_model import LIST_LENGTH, PreparedModel
from recboot_gui.methods.portable import constants_of
from recboot_gui.questions.nouns import nouns_for
from recboot_gui.questions.vocabulary import Vocabulary
from recboot_gui.training.registry import method_of
from recboot_gui.trees.tree import Tree
from recboot_gui.web.cards import described
from recboot_gui.web.search_index import search_index

MOST_PICTURE_BYTES = 300_000
MOST_PICTURES_BYTES = 15_000_000


def offline_contents(prepared: PreparedModel) -> dict[str, Any]:
    model = prepared.model
    catalogue, interviewer = model.visible_catalogue, model.interviewer
    (tree,), new, relations = model.visible_trees, interviewer.cold_items, interviewer.relations
    words = Vocabulary(catalogue, nouns_for(catalogue.kind), model.predictor.has_ratings)
    tables = method_of(model.settings).for_browser(model.predictor, model.settings)
    known = interviewer.known_topics  # The others are in withdrawn items alone.
    tables["topic_choices"] = [each for each in tables["topic_choices"] if each.name in known]
    return {
        "rated": len(catalogue),
        "items": _columns(catalogue),
        "pictures": {k: base64.b64encode(v).decode() for k, v in pictures_of(prepared).items()},
        "search": search_index(prepared),
        "topics": _topics(catalogue, known),
        "knownTopics": known,
        "popular": sorted(prepared.popular),
        "variety": prepared.variety,
        "series": relations.series,
        "original": _where(~is_original(model.originals), model.originals),
        "previous": _where(relations.previous >= 0, relations.previous),
        "askable": model.follow_up_items,
        "recommendable": interviewer.recommendable,
        "coldItems": new
        and {"topics": new.topics, "items": new.items, "usual": new.usual.tolist()},
        "tree": _nodes(tree, words),
        "choices": tree.opening and tree.opening.choices,
        "depth": model.settings.depth,
        "pageSize": model.settings.page_size,
        "rules": constants_of(cold_items, listing, ranking, reasons) | {"LIST_LENGTH": LIST_LENGTH},
        "tables": tables,
    }


def pictures_of(prepared: PreparedModel) -> dict[int, bytes]:
    """Return the pictures that fit in the page's size budget, by item.

    Items that the tree asks about come first, then the other items from best to worst.
    """
    model = prepared.model
    pictures, kept, room = model.visible_catalogue.pictures, {}, MOST_PICTURES_BYTES
    if any(pictures):
        asked = [item for _, question in model.trees[0].asked for item in question.items]
        loved = np.argsort(-prepared.standing, kind="stable").tolist()
        for item in dict.fromkeys([*asked, *loved, *model.catalogue.new_items]):
            if 0 < len(pictures[item]) <= min(room, MOST_PICTURE_BYTES):
                kept[item] = pictures[item]
                room -= len(pictures[item])
    return kept


def _columns(catalogue: Catalogue) -> dict[str, Any]:
    """Return each field of the items as its distinct values, and which of them each item has.

    A field of the card is named "card.title" and so on. Most values recur, so this is compact.
    """
    columns: dict[str, tuple[dict[str, int], list[Any], list[int]]] = {}
    for item in range(len(catalogue.ids)):
        fields = described(catalogue, item, None)
        card = fields.pop("card")
        # A card's title is mostly the item's own, and is then left out.
        card["title"] = None if card["title"] == fields["title"] else card["title"]
        for name, value in (fields | {f"card.{name}": own for name, own in card.items()}).items():
            places, values, codes = columns.setdefault(name, ({}, [], []))
            codes.append(places.setdefault(repr(value), len(places)))
            if len(values) < len(places):
                values.append(value)
    return {
        name: {"values": values, "codes": None if len(values) == len(codes) else codes}
        for name, (_, values, codes) in columns.items()
    }


def _topics(catalogue: Catalogue, offered: tuple[str, ...]) -> list[dict[str, Any]]:
    return [
        {
            "name": name,
            "decade": decade_of(name),
            "items": np.flatnonzero(catalogue.in_topic(name, with_new=True)),
        }
        for name in dict.fromkeys([*catalogue.topics, *offered])
    ]


def _where(marked: Bools, values: Ints) -> dict[int, int]:
    """Return the marked items' values, for a table in which few items have one."""
    return dict(zip(np.flatnonzero(marked).tolist(), values[marked].tolist(), strict=True))


def _nodes(tree: Tree, words: Vocabulary) -> list[dict[str, Any]]:
    return [
        {
            "items": tree.items_at(node),
            "votes": question.votes.tolist() if question else [],
            "users": tree.users[node],
            "slots": tree.slots[node],
            "depth": tree.pages_above[node],
            "firstChild": tree.first_child[node],
            "branches": [each.name for each in question.named_branches(words)] if question else [],
        }
        for node, question in enumerate(tree.questions)
    ]
