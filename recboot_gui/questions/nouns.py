"""What to call the items, and what people do with them."""

import re
from dataclasses import dataclass

from recboot_gui.data.catalogue import Catalogue
from recboot_gui.data.relations import volume_of

_BRACKETS = re.compile(r"( \([^()]*\))+")
_OTHER_NAME = re.compile(r"\s*\(a\.?k\.?a\b[^()]*\)", re.IGNORECASE)

VERBS = {  # As in "Haven't seen it".
    "film": "seen",
    "movie": "seen",
    "show": "seen",
    "video": "seen",
    "book": "read",
    "novel": "read",
    "article": "read",
    "game": "played",
    "album": "heard",
    "artist": "heard",
    "song": "heard",
    "track": "heard",
    "product": "bought",
    "item": "tried",
}


@dataclass(frozen=True)
class Nouns:
    one: str
    many: str
    verb: str


def nouns_for(kind: str, plural: str = "", verb: str = "") -> Nouns:
    """Return the words for a kind of item, such as "book". Those left empty follow from it."""
    one = kind or "item"
    return Nouns(one, plural or f"{one}s", verb or VERBS.get(one.casefold(), VERBS["item"]))


def shown_title(catalogue: Catalogue, item: int) -> str:
    """Return an item's name as visitors see it: "Seven", not "Seven (a.k.a. Se7en)".

    The brackets of a film or a book hold another name or a series. Those of any other item, such
    as "Beans (250 g)", tell it from its like, so they stay.
    """
    name = catalogue.name(item)
    if catalogue.kind not in ("film", "book") and not volume_of(name):
        return name
    name = _OTHER_NAME.sub("", name) or name
    start = name.find(" (")
    main = name[:start]
    # In "Birdman or (The Unexpected Virtue of Ignorance)" the brackets belong to the title.
    has_aside = start > 0 and not main.casefold().endswith(" or")
    return main if has_aside and _BRACKETS.fullmatch(name, start) else name
