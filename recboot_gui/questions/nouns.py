"""What to call the items, and what people do with them."""

from dataclasses import dataclass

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
