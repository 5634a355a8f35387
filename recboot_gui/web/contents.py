"""The data that is embedded in the exported page. browser/types.d.ts describes its structure."""

import tomllib
from typing import Any
from xml.etree import ElementTree

import numpy as np

from recboot_gui.core.arrays import Bools, Ints
from recboot_gui.data.catalogue import Catalogue, plain
from recboot_gui.data.ratings import Scale
from recboot_gui.data.relations import is_original, volume_of
from recboot_gui.data.topics import decade_of
from recboot_gui.interview import cold_items, conversation, listing, ranking, reasons
from recboot_gui.interview.model import Model
from recboot_gui.kiosk import card_style, visit
from recboot_gui.kiosk.marks import marks_for
from recboot_gui.kiosk.prepared_model import PreparedModel
from recboot_gui.kiosk.settings import LANGUAGES, KioskSettings
from recboot_gui.kiosk.wording import Wording
from recboot_gui.methods.portable import constants_of
from recboot_gui.questions.nouns import shown_title
from recboot_gui.questions.vocabulary import Vocabulary
from recboot_gui.system.paths import RESOURCES
from recboot_gui.trees.tree import Tree

MOST_PICTURE_BYTES = 300_000
MOST_PICTURES_BYTES = 15_000_000
_GENRES_SHOWN = 2


def contents_of(model: Model, kiosk: KioskSettings) -> dict[str, Any]:
    catalogue, predictor, host = model.visible_catalogue, model.predictor, model.interviewer
    prepared, nouns = PreparedModel.of(model), kiosk.nouns(catalogue)
    own_looks = [card_style.style_of(catalogue, item) for item in range(len(catalogue.ids))]
    numbered = {look: number for number, look in enumerate(dict.fromkeys(own_looks))}
    icons = tomllib.loads((RESOURCES / "icons.toml").read_text(encoding="utf-8"))
    (tree,), new = model.visible_trees, host.cold_items
    words = Vocabulary(catalogue, nouns, predictor.has_ratings)
    return {
        "title": kiosk.title,
        "language": kiosk.language,
        "languages": {code: {"name": name, **_messages(code)} for code, name in LANGUAGES.items()},
        "nouns": {"items": nouns.many, "verb": nouns.verb},
        "marks": [mark.name.lower() for mark in marks_for(model)],
        "ratings": _ratings(model.scale) if predictor.has_ratings else None,
        "rated": len(catalogue),
        "items": _items(catalogue)
        | {"looks": [numbered[look] for look in own_looks], "pictures": pictures_of(model)},
        "looks": list(numbered),
        "outlines": card_style.outlines() | {"icons": icons},
        "topics": _topics(catalogue, host.known_topics),
        "offered": [(topic, card_style.topic_style(topic)) for topic in prepared.topics],
        "askTopics": kiosk.ask_topics and prepared.asks_topics,
        "attributes": [
            (name, [(value, Wording(kiosk, catalogue).value(name, value)) for value in values])
            for name, values in predictor.attributes.items()
        ],
        "favourites": prepared.favourites,
        "popular": sorted(prepared.popular),
        "everyone": prepared.for_everyone,
        "distinctiveness": prepared.distinctiveness,
        "variety": prepared.variety,
        "mostQuestions": kiosk.most_questions,
        "series": host.relations.series,
        "original": _where(~is_original(model.originals), model.originals),
        "previous": _where(host.relations.previous >= 0, host.relations.previous),
        "askable": model.follow_up_items,
        "recommendable": host.recommendable,
        "coldItems": new
        and {"topics": new.topics, "items": new.items, "usual": new.usual.tolist()},
        "tree": _nodes(tree, words),
        "choices": tree.opening and tree.opening.choices,
        "depth": model.settings.depth,
        "pageSize": model.settings.page_size,
        "rules": constants_of(
            cold_items, conversation, listing, ranking, reasons, card_style, visit
        ),
    }


def pictures_of(model: Model) -> dict[int, bytes]:
    """Return the pictures that fit in the page's size budget, by item.

    Items that the tree asks about come first, then the other items from best to worst.
    """
    pictures, kept, room = model.visible_catalogue.pictures, {}, MOST_PICTURES_BYTES
    if any(pictures):
        asked = [item for _, question in model.trees[0].asked for item in question.items]
        loved = np.argsort(-PreparedModel.of(model).standing, kind="stable").tolist()
        for item in dict.fromkeys([*asked, *loved, *model.catalogue.new_items]):
            if 0 < len(pictures[item]) <= min(room, MOST_PICTURE_BYTES):
                kept[item] = pictures[item]
                room -= len(pictures[item])
    return kept


def _ratings(scale: Scale) -> dict[str, float]:
    """Return the rating that each of the page's marks stands for."""
    disliked = scale.low + (scale.like_from - scale.low) // 2
    return {"loved": scale.high, "liked": scale.like_from, "disliked": disliked}


def _items(catalogue: Catalogue) -> dict[str, Any]:
    items = range(len(catalogue.ids))
    return {
        "ids": catalogue.ids,
        "titles": [shown_title(catalogue, k) if catalogue.titles[k] else "" for k in items],
        "years": [catalogue.year_label(item) for item in items],
        "volumes": {k: found[1] for k in items if (found := volume_of(catalogue.titles[k]))},
        "creators": catalogue.creators,
        "genres": [card_style.leading_genres(catalogue, item)[:_GENRES_SHOWN] for item in items],
        "initials": [card_style.initial(catalogue.name(item)) for item in items],
        "searched": [plain(f"{catalogue.label(k)} {catalogue.creators[k]}") for k in items],
    }


def _topics(catalogue: Catalogue, offered: tuple[str, ...]) -> list[dict[str, Any]]:
    named = (name for own in (*catalogue.genres, *catalogue.tags) for name in own)
    return [
        {
            "name": name,
            "words": plain(name).split(),
            "decade": decade_of(name),
            "items": np.flatnonzero(catalogue.in_topic(name, with_new=True)),
        }
        for name in dict.fromkeys([*catalogue.topics, *offered, *named])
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


def _messages(language: str) -> dict[str, list[tuple[str, str]]]:
    """Read the kiosk's translation. The page's own sentences are in its context "Web"."""
    found: dict[str, list[tuple[str, str]]] = {"sentences": [], "names": []}
    if language != "en":
        file = RESOURCES / "translations" / f"kiosk_{language}.ts"
        for context in ElementTree.parse(file).iter("context"):
            found["names" if context.findtext("name") == "Names" else "sentences"] += [
                (each.findtext("source", ""), each.findtext("translation", ""))
                for each in context.iter("message")
            ]
    return found
